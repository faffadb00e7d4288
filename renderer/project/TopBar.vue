<script setup lang="ts">
import { useTemplateRef } from 'vue';
import { api, desktop } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useIntake } from '../stores/intake.ts';
import { useSession } from '../stores/session.ts';
import { useVisits } from '../stores/visits.ts';
import { SCREENS, type Screen } from './screens.ts';

defineProps<{ name: string }>();
const emit = defineEmits<{ shortcuts: []; export: []; settings: [] }>();
const screen = defineModel<Screen>({ required: true });
const [session, intake, dialogs, visits] = [useSession(), useIntake(), useDialogs(), useVisits()];
const more = useTemplateRef('more');

async function importAllowed(): Promise<void> {
  const folder = await dialogs.chooseFolder('Import a folder');
  if (folder !== null) await api.project.import.mutate([folder]);
}

async function backUp(): Promise<void> {
  const folder = await dialogs.chooseFolder('Where the backup goes');
  if (folder !== null) await api.project.backUp.mutate(folder);
}

async function openTab(): Promise<void> {
  window.open(await api.invite.mutate(), '_blank', 'noopener');
}

useKeys('Project', [
  {
    keys: SCREENS.map((_, i) => `Alt+${(i + 1) % 10}`),
    label: 'Go to a screen',
    run: (i) => (screen.value = SCREENS[i]),
  },
  {
    keys: ['M', 'Shift+M'],
    label: 'Next, previous screen',
    run: (i) =>
      (screen.value =
        SCREENS[(SCREENS.indexOf(screen.value) + (i ? SCREENS.length - 1 : 1)) % SCREENS.length]),
  },
  { keys: ['I'], label: 'Import a folder', run: () => intake.choose('folders') },
  { keys: ['Shift+I'], label: 'Import files', run: () => intake.choose('files') },
  { keys: ['Ctrl+E'], label: 'Export', run: () => emit('export') },
  { keys: ['Ctrl+,'], label: 'Settings', run: () => emit('settings') },
  { keys: ['Shift+U'], label: 'Change who is working', run: dialogs.askName },
]);
</script>

<template>
  <header class="row">
    <button class="plain" title="Close this project" @click="api.closeProject.mutate()">‹ Projects</button>
    <h1 class="clip">{{ name }}</h1>
    <button @click="intake.choose('folders')">Import folder</button>
    <button @click="emit('export')">Export</button>
    <button popovertarget="more">More ▾</button>
    <div id="more" ref="more" class="menu" popover @click="more?.hidePopover()">
      <div class="stack">
        <button @click="intake.choose('files')">Import files</button>
        <button
          v-if="!desktop"
          title="From a folder given with --allow, with no upload"
          @click="importAllowed"
        >
          Import in place
        </button>
        <button @click="backUp">Back up</button>
        <button @click="api.project.check.mutate()">Check the project</button>
        <button @click="emit('settings')">Settings</button>
        <button v-if="!desktop" @click="openTab">New tab</button>
      </div>
    </div>
    <div class="row grow screens" role="group" aria-label="Screen">
      <button
        v-for="each in SCREENS"
        :key="each"
        class="plain"
        :aria-pressed="screen === each"
        @click="screen = each"
      >
        {{ each }}
        <span v-if="each === 'Intake' && visits.toConfirm" class="caution"
          >{{ visits.toConfirm }} to confirm</span
        >
        <span v-if="each === 'Models' && session.state?.olderModels" class="caution">newer available</span>
      </button>
    </div>
    <button
      class="plain clip"
      title="Change the name that your work is recorded under"
      @click="dialogs.askName"
    >
      {{ session.state?.grader ?? 'Enter your name' }}
    </button>
    <button class="plain" @click="emit('shortcuts')">Keys <kbd>?</kbd></button>
    <p v-if="session.backend?.backend === 'wasm'" class="caution small slow" :title="session.backend.reason">
      Analysing on the slower WASM back end. “redfree doctor” says how to get a faster one.
    </p>
  </header>
</template>

<style scoped>
header {
  grid-column: 1 / -1;
  flex-wrap: wrap;
  gap: 4px;
  padding: 6px 10px;
  background: var(--panel);
  border-bottom: 1px solid var(--line);
}
h1 {
  max-width: 150px;
  font-size: 15px;
  margin-right: 8px;
}
.screens {
  min-width: fit-content;
  justify-content: center;
  gap: 0;
}
.screens button {
  padding-inline: 8px;
}
.menu {
  inset: 44px auto auto 330px;
}
.slow {
  flex-basis: 100%;
  text-align: center;
}
</style>
