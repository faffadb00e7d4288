<script setup lang="ts">
import { computed } from 'vue';
import { METHOD_NAMES, METHODS } from '../../shared/methods.ts';
import { api, type Entry } from '../engine/client.ts';
import RefusedRun from '../models/RefusedRun.vue';
import { useKeys } from '../parts/keys.ts';
import { useResult } from '../scores/useResult.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useMethodChoice } from '../stores/methods.ts';
import { useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import MethodStages from './MethodStages.vue';
import ResearchGrade from './ResearchGrade.vue';
import SpreadLabels from './SpreadLabels.vue';
import StudyTable from './StudyTable.vue';

defineProps<{ entry: Entry }>();
const session = useSession();
const dialogs = useDialogs();
const notices = useNotices();
const running = computed(() => session.jobs.some(({ kind }) => kind === 'study'));
const { value: methods } = useResult(
  () => running.value,
  () => api.methods.list.query(),
);
const choice = useMethodChoice();
const latest = computed(() =>
  methods.value?.toSorted((a, b) => (b.result?.madeAt ?? '').localeCompare(a.result?.madeAt ?? '')).at(0),
);
const method = computed({
  get: () => choice.method ?? latest.value?.name ?? METHOD_NAMES[0],
  set: (name) => (choice.method = name),
});
const chosen = computed(() => methods.value?.find(({ name }) => name === method.value));
const result = computed(() => chosen.value?.result);

function run(): Promise<void> {
  choice.method = method.value;
  return api.methods.run.mutate({ method: method.value, asInPaper: choice.asInPaper });
}

async function exportResult(): Promise<void> {
  const parent = await dialogs.chooseFolder('Export the results into');
  if (parent === null) return;
  const folder = await api.methods.export.mutate({ method: method.value, parent });
  notices.show({
    tone: 'result',
    text: `Exported the results of ${METHODS[method.value].title}.`,
    made: { folder },
  });
}

useKeys('Methods', [{ keys: ['Enter'], label: 'Run the method', run, when: () => !running.value }]);
</script>

<template>
  <main class="page" tabindex="0">
    <div>
      <h2 class="title">Published methods</h2>
      <p class="quiet">For research. These results never reach a visit, a referral or a report.</p>
    </div>
    <section class="card" aria-label="Method">
      <div class="row wrap">
        <select v-model="method" aria-label="Method">
          <option v-for="name in METHOD_NAMES" :key="name" :value="name">{{ METHODS[name].title }}</option>
        </select>
        <label class="row"
          ><input v-model="choice.asInPaper" type="checkbox" /> Use the paper's settings, which can take
          hours</label
        >
        <button class="primary" :disabled="running" @click="run">Run and compare <kbd>Enter</kbd></button>
        <button v-if="result" @click="exportResult">
          {{ chosen?.trained ? 'Export results and trained method' : 'Export results' }}
        </button>
      </div>
      <p>{{ METHODS[method].summary }}</p>
      <p v-if="methods && !result" class="quiet">
        This method has not been run here. It trains on the project's labels, and is tested on the photos that
        retraining holds out.
      </p>
    </section>
    <RefusedRun v-if="chosen?.refusal" :refusal="chosen.refusal" />
    <ResearchGrade
      v-if="result && chosen?.trained"
      :method
      :photo-id="entry.id"
      :classifier="result.rows.at(0)?.name"
      :trained-at="result.madeAt"
    />
    <p v-else-if="result" class="quiet">Run this method again to grade new photos with it.</p>
    <StudyTable v-if="result" :key="result.madeAt" :result :method />
    <SpreadLabels v-if="method === 'grml'" />
    <MethodStages v-if="methods" :method :photo-id="entry.id" />
  </main>
</template>
