<script setup lang="ts">
import { computed, ref } from 'vue';
import { api, type Answers } from '../engine/client.ts';
import RefusedRun from '../models/RefusedRun.vue';
import { useKeys } from '../parts/keys.ts';
import { useResult } from '../scores/useResult.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import MethodStages from './MethodStages.vue';
import SpreadLabels from './SpreadLabels.vue';
import StudyTable from './StudyTable.vue';

defineProps<{ photoId: number }>();
const [session, dialogs, notices] = [useSession(), useDialogs(), useNotices()];
const running = computed(() => session.jobs.some(({ kind }) => kind === 'study'));
const { value: methods } = useResult(
  () => running.value,
  () => api.methods.list.query(),
);
const method = ref<Answers['methods']['list'][number]['name']>('wang');
const asInPaper = ref(false);
const chosen = computed(() => methods.value?.find(({ name }) => name === method.value));
const result = computed(() => chosen.value?.result);
const run = (): Promise<void> => api.methods.run.mutate({ method: method.value, asInPaper: asInPaper.value });

async function exportResult(): Promise<void> {
  const parent = await dialogs.chooseFolder('Export the results into');
  if (parent !== null)
    notices.show({
      tone: 'result',
      text: `Exported to ${await api.methods.export.mutate({ method: method.value, parent })}`,
    });
}

useKeys('Methods', [{ keys: ['Enter'], label: 'Run the method', run, when: () => !running.value }]);
</script>

<template>
  <main class="stack">
    <div class="row wrap">
      <select v-model="method" aria-label="Method">
        <option v-for="{ name, title } in methods" :key="name" :value="name">{{ title }}</option>
      </select>
      <label class="row"
        ><input v-model="asInPaper" type="checkbox" /> The paper's full settings, which can take hours</label
      >
      <button class="primary" :disabled="running" @click="run">Run and compare <kbd>Enter</kbd></button>
      <button v-if="result" @click="exportResult">Export results</button>
    </div>
    <p class="quiet">For research. These results never reach a visit, a referral or a report.</p>
    <RefusedRun v-if="chosen?.refusal" :refusal="chosen.refusal" />
    <StudyTable v-if="result" :key="result.madeAt" :result />
    <p v-else-if="methods">
      This method has not been run here. It trains on the project's labels, and is tested on the photos that
      retraining holds out.
    </p>
    <SpreadLabels v-if="method === 'grml'" />
    <MethodStages :method :photo-id />
  </main>
</template>

<style scoped>
main {
  grid-column: 2 / -1;
  gap: 14px;
  padding: 20px;
  overflow-y: auto;
}
</style>
