<script setup lang="ts">
import { watch } from 'vue';
import { api, desktop } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import ReadingScreen from '../reading/ReadingScreen.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { useIntake } from '../stores/intake.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import WorklistPane from './WorklistPane.vue';

defineProps<{ name: string }>();
defineEmits<{ shortcuts: [] }>();
const session = useSession();
const worklist = useWorklist();
const intake = useIntake();
const dialogs = useDialogs();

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
      <button class="plain" @click="$emit('shortcuts')">Keys <kbd>?</kbd></button>
    </header>
    <WorklistPane />
    <ReadingScreen v-if="worklist.selected" :entry="worklist.selected" />
    <main v-else class="centred empty">
      <p class="invitation">Drop photos or folders here</p>
      <p class="quiet">JPEG, PNG, TIFF, WebP or BMP. They are copied into the project and analysed.</p>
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
.empty {
  grid-column: 2 / -1;
}
.invitation {
  font-size: 20px;
}
</style>
