<script setup lang="ts">
import { figure, withInterval } from '../../shared/evaluation.ts';
import { curvePlots, type TrainingReport } from '../../shared/training.ts';
import LinePlot from '../parts/LinePlot.vue';
import ConfusionTable from '../scores/ConfusionTable.vue';
import PhotoLink from './PhotoLink.vue';

defineProps<{ report: TrainingReport; parent: string }>();
</script>

<template>
  <section class="stack" aria-label="Comparison">
    <p v-if="report.objections.length === 0" class="good">
      Better than {{ parent }} beyond noise, and no less sensitive.
    </p>
    <ul v-else class="caution">
      <li v-for="objection in report.objections" :key="objection">{{ objection }}</li>
    </ul>
    <p class="quiet small">
      Trained on {{ report.labels.training }} photos, and compared on {{ report.labels.heldOut }} others.
      {{ report.labels.notes.join(' ') }}
    </p>
    <div class="row wrap tables">
      <table>
        <tr>
          <td />
          <th scope="col">Before</th>
          <th scope="col">After</th>
        </tr>
        <tr
          v-for="{ name, before, after } in [{ ...report, name: report.metric }, ...report.others]"
          :key="name"
        >
          <th scope="row">{{ name }}</th>
          <td>{{ figure(before) }}</td>
          <td>{{ figure(after) }}</td>
        </tr>
        <tr v-if="report.gain">
          <th scope="row">Gain in {{ report.metric }} (95% interval)</th>
          <td colspan="2">{{ withInterval(report.gain) }}</td>
        </tr>
      </table>
      <div v-if="report.confusion" class="row tables">
        <ConfusionTable title="Before" :confusion="report.confusion.before" />
        <ConfusionTable title="After" :confusion="report.confusion.after" />
      </div>
    </div>
    <details>
      <summary>Photos whose result changed: {{ report.changed.length }}</summary>
      <table>
        <tr>
          <th v-for="name in ['Photo', 'Label', 'Before', 'After']" :key="name" scope="col">{{ name }}</th>
        </tr>
        <tr v-for="{ photoId, label, before, after } in report.changed" :key="photoId">
          <td><PhotoLink :id="photoId" /></td>
          <td v-for="(cell, i) in [label, before, after]" :key="i">{{ cell }}</td>
        </tr>
      </table>
    </details>
    <details>
      <summary>How training went</summary>
      <div class="row wrap">
        <LinePlot v-for="plot in curvePlots(report.curves)" :key="plot.title" :plot />
      </div>
    </details>
  </section>
</template>

<style scoped>
.good {
  color: var(--accent);
}
.tables {
  align-items: flex-start;
  gap: 24px;
}
th[scope='row'] {
  font-weight: 400;
}
th[scope='row']::first-letter {
  text-transform: uppercase;
}
</style>
