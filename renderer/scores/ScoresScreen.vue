<script setup lang="ts">
import { computed } from 'vue';
import { figure, GROUP_NAMES } from '../../shared/evaluation.ts';
import { LAYER_NAMES } from '../../shared/layers.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useSession } from '../stores/session.ts';
import DetectionCurves from './DetectionCurves.vue';

const session = useSession();
const running = computed(() => session.jobs.some(({ kind }) => kind === 'evaluate'));
const { value: evaluation } = useLoaded(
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
      <p class="quiet">Against this project's approved and imported masks, and its grades.</p>
    </div>
    <p v-if="evaluation?.notAnalysed" class="caution">
      Photos not analysed yet, and so in no score: {{ evaluation.notAnalysed }}
    </p>
    <p v-if="evaluation?.groups.length === 0">
      There is nothing to score against. Approve some layers, grade some photos, or import a data set.
    </p>
    <section
      v-for="{ group, masks, meanLesionAupr, grades, fovea } in evaluation?.groups"
      :key="group"
      class="stack"
    >
      <h2>{{ GROUP_NAMES[group] }}</h2>
      <div v-if="masks.length" class="row wrap masks">
        <table>
          <tr>
            <th
              v-for="name in ['Layer', 'Photos', 'Dice', 'AUPR', 'Lesions', 'Found', 'False a photo']"
              :key="name"
            >
              {{ name }}
            </th>
          </tr>
          <tr v-for="{ layer, photos, dice, aupr, lesions, atThreshold } in masks" :key="layer">
            <td>{{ LAYER_NAMES[layer] }}</td>
            <td>{{ photos }}</td>
            <td>{{ figure(dice) }}</td>
            <td>{{ figure(aupr) }}</td>
            <td>{{ atThreshold ? lesions : '–' }}</td>
            <td>{{ figure(atThreshold?.sensitivity, 2) }}</td>
            <td>{{ figure(atThreshold?.falsePerPhoto, 1) }}</td>
          </tr>
          <tr v-if="meanLesionAupr !== null">
            <th colspan="3">Mean of the four lesions</th>
            <td>{{ figure(meanLesionAupr) }}</td>
          </tr>
        </table>
        <DetectionCurves :masks />
      </div>
      <p v-if="grades">
        Grades of {{ grades.photos }} photos ({{ grades.ungraded }} got none): quadratic kappa
        {{ figure(grades.kappa) }}. Referable disease: AUC {{ figure(grades.auc) }}, sensitivity
        {{ figure(grades.sensitivity) }}, specificity {{ figure(grades.specificity) }}.
      </p>
      <p v-if="fovea">
        Fovea of {{ fovea.photos }} photos ({{ fovea.notPlaced }} got none): mean error
        {{ figure(fovea.meanError, 1) }} pixels.
      </p>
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
.masks {
  align-items: flex-start;
  gap: 32px;
}
</style>
