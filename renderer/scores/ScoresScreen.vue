<script setup lang="ts">
import { computed } from 'vue';
import { GROUP_NAMES, withInterval } from '../../shared/evaluation.ts';

import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useSession } from '../stores/session.ts';
import LinePlot from '../parts/LinePlot.vue';
import ConfusionTable from './ConfusionTable.vue';
import LeftOutList from './LeftOutList.vue';
import ProvenanceNote from './ProvenanceNote.vue';
import { useResult } from './useResult.ts';
import WithheldNote from './WithheldNote.vue';

const session = useSession();
const running = computed(() => session.jobs.some(({ kind }) => kind === 'evaluate'));
const { value: evaluation } = useResult(
  () => running.value,
  () => api.project.evaluation.query(),
);
const score = (): Promise<void> => api.project.evaluate.mutate();

useKeys('Scores', [{ keys: ['Enter'], label: 'Score the models', run: score, when: () => !running.value }]);
</script>

<template>
  <main class="stack">
    <div class="row">
      <button class="primary" :disabled="running" @click="score">
        {{ evaluation ? 'Score again' : 'Score the models' }} <kbd>Enter</kbd>
      </button>
      <p class="quiet">Against this project's approved and imported masks, grades and other labels.</p>
    </div>
    <div v-if="evaluation" class="stack">
      <ProvenanceNote :provenance="evaluation.provenance" :out-of-date="evaluation.outOfDate" />
      <WithheldNote v-if="evaluation.withheld" />
      <LeftOutList :left-out="evaluation.leftOut" />
    </div>
    <p v-if="evaluation?.notAnalysed" class="caution">
      Photos that could not be analysed, and are in no score: {{ evaluation.notAnalysed }}
    </p>
    <p v-if="evaluation?.groups.length === 0">
      There is nothing to score against. Approve some layers, grade some photos, or import a data set.
    </p>
    <section v-for="{ group, figures, confusion, plots } in evaluation?.groups" :key="group" class="stack">
      <h2>{{ GROUP_NAMES[group] }}</h2>
      <div class="row scores">
        <table>
          <tr>
            <th v-for="name in ['Measure', 'Photos', 'Result (95% interval)']" :key="name" scope="col">
              {{ name }}
            </th>
          </tr>
          <tr v-for="each in figures" :key="each.name">
            <td v-for="(cell, i) in [each.name, each.photos, withInterval(each)]" :key="i">{{ cell }}</td>
          </tr>
        </table>
        <div class="row wrap grow">
          <ConfusionTable v-if="confusion" title="Grades" :confusion />
          <LinePlot v-for="plot in plots" :key="plot.title" :plot />
        </div>
      </div>
    </section>
  </main>
</template>

<style scoped>
main {
  grid-column: 2 / -1;
  gap: 20px;
  padding: 20px;
  overflow-y: auto;
}
.scores {
  align-items: flex-start;
  gap: 32px;
}
</style>
