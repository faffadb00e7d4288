<script setup lang="ts">
import { ChartLine } from '@lucide/vue';
import { computed } from 'vue';
import { FEW_PHOTOS, GROUP_NAMES } from '../../shared/evaluation.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import EmptyState from '../parts/EmptyState.vue';
import { useKeys } from '../parts/keys.ts';
import LinePlot from '../parts/LinePlot.vue';
import { useSession } from '../stores/session.ts';
import ConfusionTable from './ConfusionTable.vue';
import FigureTable from './FigureTable.vue';
import LeftOutList from './LeftOutList.vue';
import ProvenanceNote from './ProvenanceNote.vue';
import { useResult } from './useResult.ts';
import WithheldNote from './WithheldNote.vue';

const session = useSession();
const running = computed(() => session.jobs.some(({ kind }) => kind === 'evaluate'));
const { value: evaluation, failure } = useResult(
  () => running.value,
  () => api.project.evaluation.query(),
);
const score = (): Promise<void> => api.project.evaluate.mutate();

useKeys('Scores', [{ keys: ['Enter'], label: 'Score the models', run: score, when: () => !running.value }]);
</script>

<template>
  <main class="page" tabindex="0">
    <div class="row">
      <div class="grow">
        <h2 class="title">Scores</h2>
        <p class="quiet">How well the models in use agree with this project's final grades and masks.</p>
      </div>
      <button class="primary" :disabled="running" @click="score">
        {{ evaluation ? 'Score again' : 'Score the models' }} <kbd>Enter</kbd>
      </button>
    </div>
    <p v-if="failure" class="note caution" role="alert">{{ failure }}</p>
    <template v-if="evaluation">
      <div class="stack">
        <ProvenanceNote :provenance="evaluation.provenance" :out-of-date="evaluation.outOfDate" />
        <WithheldNote v-if="evaluation.withheld" />
        <LeftOutList :left-out="evaluation.leftOut" />
      </div>
      <p v-if="evaluation.notAnalysed" class="note caution">
        The scores leave out {{ counted(evaluation.notAnalysed, 'photo') }} that could not be analysed.
      </p>
      <EmptyState
        v-if="evaluation.groups.length === 0"
        :icon="ChartLine"
        title="There is nothing to score against"
        text="Grade some photos, approve some masks, or import a labelled data set. Then score again."
      />
      <section v-for="{ group, figures, confusion, plots } in evaluation.groups" :key="group" class="card">
        <h3>{{ GROUP_NAMES[group] }}</h3>
        <p v-if="figures.some(({ photos }) => photos < FEW_PHOTOS)" class="note caution">
          The figures marked “Few” rest on fewer than {{ FEW_PHOTOS }} photos. One more photo could change
          them a lot, so do not rely on them.
        </p>
        <div class="scores">
          <FigureTable :figures />
          <div class="row wrap plots">
            <ConfusionTable v-if="confusion" title="Grades" :confusion />
            <LinePlot v-for="plot in plots" :key="plot.title" :plot />
          </div>
        </div>
      </section>
    </template>
    <EmptyState
      v-else-if="running || evaluation === null"
      :icon="ChartLine"
      :title="running ? 'Scoring…' : 'The models have not been scored yet'"
      text="Scoring gives sensitivity, specificity and kappa for grades, and Dice for masks. It first analyses any labelled photo that needs it."
    />
  </main>
</template>

<style scoped>
.scores {
  display: grid;
  grid-template-columns: minmax(0, 44rem) minmax(27rem, 1fr);
  align-items: start;
  gap: 32px;
}
.plots {
  align-items: flex-start;
  gap: 24px;
}
</style>
