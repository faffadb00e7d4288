<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { figure } from '../../shared/evaluation.ts';
import { TASK_NAMES } from '../../shared/models.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useResult } from '../scores/useResult.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import DoubtfulLabels from './DoubtfulLabels.vue';
import ModelCards from './ModelCards.vue';
import RefusedRun from './RefusedRun.vue';
import TrainPanel from './TrainPanel.vue';
import VersionComparison from './VersionComparison.vue';
import { dateAndTime } from '../project/wording.ts';

const session = useSession();
const dialogs = useDialogs();
const notices = useNotices();
const changes = ref(0);
const { value: list } = useResult(
  () => [session.jobs.some(({ kind }) => kind === 'train'), changes.value],
  () => api.models.list.query(),
);
/** Null is the bundled version. */
const chosen = ref<number | null>(null);
const ids = computed(() => [...(list.value?.versions.map(({ id }) => id).reverse() ?? []), null]);
const versionOf = (id: number | null): NonNullable<typeof list.value>['versions'][number] | undefined =>
  list.value?.versions.find((each) => each.id === id);
const version = computed(() => versionOf(chosen.value));
const nameOf = (id: number | null): string => (id === null ? 'Bundled models' : `Version ${id}`);

// It opens on the version in use, and turns to each new one as it is made.
let newest: number | null | undefined;
watch(list, (loaded) => {
  if (!loaded || newest === ids.value[0]) return;
  chosen.value = newest === undefined ? loaded.inUse : ids.value[0];
  newest = ids.value[0];
});

function summaryOf(id: number | null): string {
  const report = versionOf(id)?.report;
  if (!report) return id === null ? 'Came with Redfree' : 'Imported';
  return `${TASK_NAMES[report.target]}: ${figure(report.before, 2)} → ${figure(report.after, 2)}`;
}

async function adopt(): Promise<void> {
  const id = chosen.value;
  const doubts = version.value
    ? (version.value.report?.objections ?? ['It has not been compared on this project.'])
    : [];
  if (!(await dialogs.ensureName())) return;
  if (
    doubts.length > 0 &&
    !(await dialogs.confirm(`Adopt ${nameOf(id).toLowerCase()} all the same?`, doubts, 'Adopt anyway'))
  )
    return;
  await api.models.adopt.mutate(id);
  changes.value++;
}

async function rollBack(): Promise<void> {
  if (await dialogs.ensureName()) await api.models.rollBack.mutate();
  changes.value++;
}

async function exportVersion(): Promise<void> {
  const parent = await dialogs.chooseFolder('Export the models into');
  if (parent === null) return;
  const folder = await api.models.export.mutate({ version: chosen.value, parent });
  notices.show({ tone: 'result', text: 'Exported the models.', made: { folder } });
}

async function importVersion(): Promise<void> {
  const folder = (await dialogs.ensureName())
    ? await dialogs.chooseFolder('A folder of exported models')
    : null;
  if (folder !== null) await api.models.import.mutate(folder);
  changes.value++;
}

useKeys('Models', [
  {
    keys: ['ArrowDown', 'ArrowUp'],
    label: 'Older or newer version',
    each: ['Older version', 'Newer version'],
    run: (i) =>
      (chosen.value =
        ids.value.at((ids.value.indexOf(chosen.value) + (i ? -1 : 1)) % ids.value.length) ?? null),
  },
  {
    keys: ['Shift+A'],
    label: 'Adopt this version',
    run: adopt,
    when: () => chosen.value !== list.value?.inUse,
  },
  {
    keys: ['Shift+B'],
    label: 'Roll back to the version used before',
    run: rollBack,
    when: () => list.value?.mayRollBack ?? false,
  },
  { keys: [], label: 'Export these models', run: exportVersion },
  { keys: [], label: 'Import models', run: importVersion },
]);
</script>

<template>
  <nav class="list" aria-label="Versions">
    <header class="row" @click.capture="dropRepeatedClick">
      <h2 class="grow">Versions</h2>
      <button class="small" @click="importVersion">Import</button>
      <button class="small" :disabled="!list?.mayRollBack" @click="rollBack">Roll back</button>
    </header>
    <div class="stack versions">
      <button
        v-for="id in ids"
        :key="id ?? 0"
        class="plain"
        :aria-pressed="chosen === id"
        @click="chosen = id"
      >
        <span class="row"
          ><strong class="grow">{{ nameOf(id) }}</strong>
          <span v-if="id === list?.inUse" class="badge good">In use</span></span
        >
        <span class="small quiet">{{ summaryOf(id) }}</span>
      </button>
    </div>
  </nav>
  <main class="page" tabindex="0">
    <p v-if="list?.damage" class="alarm" role="alert">
      {{ list.damage }} Nothing is analysed until you roll back or adopt another version.
    </p>
    <TrainPanel />
    <RefusedRun v-if="list?.refusal" :refusal="list.refusal" />
    <div class="row wrap">
      <h2 class="title">{{ nameOf(chosen) }}</h2>
      <p class="grow quiet small">
        <template v-if="version"
          >{{ version.report ? 'Trained' : 'Imported' }} by {{ version.madeBy }} on
          {{ dateAndTime(version.madeAt) }}. Its results are marked {{ version.model }}.</template
        >
      </p>
      <button @click="exportVersion">Export models</button>
      <button v-if="list && chosen !== list.inUse" @click="adopt">Adopt <kbd>Shift+A</kbd></button>
    </div>
    <VersionComparison
      v-if="version?.report"
      :key="version.id"
      class="card"
      :report="version.report"
      :parent-id="version.parentId"
    />
    <ModelCards :version="chosen" />
  </main>
  <DoubtfulLabels />
</template>

<style scoped>
.versions {
  gap: 2px;
  padding: 6px;
  overflow-y: auto;
}
.versions button {
  display: grid;
  justify-content: stretch;
  gap: 0;
  font-weight: 400;
  text-align: left;
  white-space: normal;
}
</style>
