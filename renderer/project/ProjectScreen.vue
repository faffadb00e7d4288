<script setup lang="ts">
import { ref, watch } from 'vue';
import { api, desktop } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import ReadingScreen from '../reading/ReadingScreen.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { useIntake } from '../stores/intake.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import WorklistPane from './WorklistPane.vue';
import AnnotateScreen from '../annotate/AnnotateScreen.vue';
import CompareScreen from '../compare/CompareScreen.vue';
import ScoresScreen from '../scores/ScoresScreen.vue';
import ExportDialog from './ExportDialog.vue';

defineProps<{ name: string }>();
defineEmits<{ shortcuts: [] }>();
const session = useSession();
const worklist = useWorklist();
const intake = useIntake();
const dialogs = useDialogs();

const MODES = ['Read', 'Annotate', 'Compare', 'Scores'] as const;
const mode = ref<(typeof MODES)[number]>('Read');
const exporting = ref(false);

async function openTab(): Promise<void> {
  window.open(await api.invite.mutate(), '_blank', 'noopener');
}

async function importAllowed(): Promise<void> {
  const folder = await dialogs.chooseFolder('Import a folder');
  if (folder !== null) await api.project.import.mutate([folder]);
}

watch(
  () => worklist.selectedId,
  async (id) => {
    if (id !== undefined) await api.project.viewing.mutate(id);
  },
  { immediate: true },
);

useKeys('Project', [
  {
    keys: ['M', 'Shift+M'],
    label: 'Next, previous screen',
    run: (i) => (mode.value = MODES[(MODES.indexOf(mode.value) + (i ? MODES.length - 1 : 1)) % MODES.length]),
  },
  { keys: ['Ctrl+E'], label: 'Export', run: () => (exporting.value = true) },
  { keys: ['I'], label: 'Import a folder', run: () => intake.choose('folders') },
  { keys: ['Shift+I'], label: 'Import files', run: () => intake.choose('files') },
]);
</script>

<template>
  <div class="project">
    <header class="row">
      <button class="plain" title="Close this project" @click="api.closeProject.mutate()">‹ Projects</button>
      <h1 class="clip">{{ name }}</h1>
      <button @click="intake.choose('folders')">Import folder</button>
      <button @click="intake.choose('files')">Import files</button>
      <button v-if="!desktop" title="From a folder given with --allow, with no upload" @click="importAllowed">
        Import in place
      </button>
      <button :disabled="!worklist.entries.length" @click="exporting = true">Export</button>
      <span class="grow" />
      <div class="row modes" role="group" aria-label="Screen">
        <button
          v-for="each in MODES"
          :key="each"
          class="plain"
          :aria-pressed="mode === each"
          @click="mode = each"
        >
          {{ each }}
        </button>
        <kbd>M</kbd>
      </div>
      <span class="grow" />
      <span
        v-if="session.backend?.backend === 'wasm'"
        class="caution small clip"
        :title="session.backend.reason"
      >
        Analysing on the slower WASM back end: run “redfree doctor”
      </span>
      <button class="plain" title="Change the name that your work is recorded under" @click="dialogs.askName">
        {{ session.state?.grader ?? 'Enter your name' }}
      </button>
      <button v-if="!desktop" class="plain" @click="openTab">New tab</button>
      <button class="plain" @click="$emit('shortcuts')">Keys <kbd>?</kbd></button>
    </header>
    <WorklistPane />
    <ExportDialog v-if="exporting" @close="exporting = false" />
    <template v-if="worklist.selected">
      <ReadingScreen v-if="mode === 'Read'" :entry="worklist.selected" />
      <AnnotateScreen v-else-if="mode === 'Annotate'" :entry="worklist.selected" />
      <CompareScreen v-else-if="mode === 'Compare'" :entry="worklist.selected" />
      <ScoresScreen v-else />
    </template>
    <main v-else class="centred empty">
      <p class="invitation">Drop photos or folders here</p>
      <p class="quiet">
        JPEG, PNG, TIFF, WebP or BMP. They are copied into the project and analysed. Data sets with masks, and
        work packages, go here too.
      </p>
      <button class="primary" @click="intake.choose('folders')">Choose a folder <kbd>I</kbd></button>
    </main>
  </div>
</template>

<style scoped>
.project {
  flex: 1;
  min-height: 0;
  display: grid;
  grid-template: auto minmax(0, 1fr) / 264px minmax(0, 1fr) 300px;
}
header {
  grid-column: 1 / -1;
  padding: 6px 10px;
  background: var(--panel);
  border-bottom: 1px solid var(--line);
}
h1 {
  font-size: 15px;
  margin-right: 12px;
}
.modes {
  gap: 2px;
}
.empty {
  grid-column: 2 / -1;
}
.invitation {
  font-size: 20px;
}
</style>
