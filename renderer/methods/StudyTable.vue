<script setup lang="ts">
import { computed, ref } from 'vue';
import { figure } from '../../shared/evaluation.ts';
import { METHODS, type MethodName } from '../../shared/methods.ts';
import { describeSettings, METRIC_NAMES, METRICS, rocPlots, rowName } from '../../shared/studies.ts';
import { counted } from '../../shared/words.ts';
import type { Answers } from '../engine/client.ts';
import LinePlot from '../parts/LinePlot.vue';
import ConfusionTable from '../scores/ConfusionTable.vue';
import LeftOutList from '../scores/LeftOutList.vue';
import ProvenanceNote from '../scores/ProvenanceNote.vue';
import WithheldNote from '../scores/WithheldNote.vue';

const props = defineProps<{
  method: MethodName;
  result: NonNullable<Answers['methods']['list'][number]['result']>;
}>();
const about = computed(() => METHODS[props.method]);
const chosen = ref(0);
const rows = computed(() =>
  props.result.rows.map((each) => ({
    ...each,
    published: about.value.published?.rows[each.name] ?? {},
    name: rowName(each.name, props.result, props.result.outOfDate),
  })),
);
const row = computed(() => rows.value.at(chosen.value));
// The chosen row, against the method's main one and the model in use.
const plotted = computed(() =>
  rows.value.filter((_, i, all) => [0, chosen.value, all.length - 1].includes(i)),
);
</script>

<template>
  <section class="card" aria-label="Results">
    <ProvenanceNote :provenance="result.provenance" :out-of-date="result.outOfDate" />
    <p class="quiet small">
      Trained on {{ counted(result.labels.training, 'photo') }} and tested on {{ result.labels.heldOut }},
      with {{ describeSettings(result) }}. {{ result.labels.notes.join(' ') }}
    </p>
    <WithheldNote v-if="result.withheld" />
    <LeftOutList :left-out="result.leftOut" />
    <p v-if="row" class="quiet small">
      Accuracy is the share of right answers, and kappa is agreement beyond chance; 1 is best. Sensitivity is
      the share of {{ about.classOf ? 'referable eyes' : 'eyes with a disease' }} that are caught, and
      specificity the share of the others that are passed. AUC is how well the two are told apart; 0.5 is
      guessing. A McNemar's p under 0.05 means that the row is right more or less often than the first, on who
      has disease. The small ranges are 95% intervals. Click a row to see its curve and its confusion table
      below.
      <template v-if="about.published"
        >The paper's figures are from other photos ({{ about.published.data }}).</template
      >
    </p>
    <table v-if="row" class="ruled">
      <tr>
        <th scope="col">Classifier or variant</th>
        <th v-for="metric in METRICS" :key="metric" scope="col">{{ METRIC_NAMES[metric] }}</th>
        <th scope="col">McNemar's&nbsp;p</th>
      </tr>
      <tr v-for="({ name, metrics, intervals, mcNemar, published }, i) in rows" :key="name">
        <td>
          <button class="plain" :aria-pressed="chosen === i" @click="chosen = i">{{ name }}</button>
        </td>
        <td v-for="metric in METRICS" :key="metric">
          {{ figure(metrics[metric], 2) }}
          <div class="quiet small">{{ intervals[metric]?.map((end) => figure(end, 2)).join(' to ') }}</div>
          <div v-if="published[metric]" class="quiet small">Paper: {{ figure(published[metric], 2) }}</div>
        </td>
        <td>{{ figure(mcNemar) }}</td>
      </tr>
    </table>
    <p v-if="row?.note" class="small">{{ row.note }}</p>
    <div v-if="row && !result.withheld" class="row wrap">
      <LinePlot v-for="plot in rocPlots(plotted)" :key="plot.title" :plot />
      <ConfusionTable
        :title="row.name"
        :confusion="row.confusion"
        :classes="about.classOf ? about.classes : ['Absent', 'Present']"
        :referable-from="about.classOf?.[2] ?? 1"
      />
    </div>
  </section>
</template>

<style scoped>
td div {
  white-space: nowrap;
}
td button {
  padding: 3px 6px;
  text-align: left;
  white-space: normal;
}
</style>
