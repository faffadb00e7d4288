<script setup lang="ts">
import { computed } from 'vue';
import { figure, withInterval } from '../../shared/evaluation.ts';
import { curvePlots, REFERRAL_NAMES, warningsOf } from '../../shared/training.ts';
import { counted } from '../../shared/words.ts';
import type { Answers } from '../engine/client.ts';
import LinePlot from '../parts/LinePlot.vue';
import ConfusionTable from '../scores/ConfusionTable.vue';
import LeftOutList from '../scores/LeftOutList.vue';
import WithheldNote from '../scores/WithheldNote.vue';
import ChangedPhotos from './ChangedPhotos.vue';

const props = defineProps<{
  report: NonNullable<Answers['models']['list']['versions'][number]['report']>;
  parentId: number | null;
}>();
const parent = computed(() => {
  const rival = props.report.comparedWith ?? props.parentId;
  return rival === null ? 'the bundled models that it began from' : `version ${rival}`;
});
const changedReferrals = computed(() =>
  (props.report.referrals?.changed ?? []).map(({ photoId, label, before, after }) => ({
    photoId,
    label: label ? REFERRAL_NAMES[label] : 'No grade',
    before: REFERRAL_NAMES[before],
    after: REFERRAL_NAMES[after],
  })),
);
</script>

<template>
  <section class="stack" aria-label="Comparison">
    <p v-if="report.objections.length === 0" class="good">
      {{
        report.comparedWith === undefined
          ? `It is clearly better than ${parent}`
          : `It is no worse than ${parent}`
      }}, and misses no more disease.
    </p>
    <ul v-else class="caution">
      <li v-for="objection in report.objections" :key="objection">{{ objection }}</li>
    </ul>
    <p v-for="warning in warningsOf(report)" :key="warning" class="caution">{{ warning }}</p>
    <p v-if="!report.leftOut" class="caution">
      An earlier Redfree made this comparison. It did not check whether the new model refers healthy eyes, or
      whether new masks change who is referred.
    </p>
    <WithheldNote v-if="report.withheld" />
    <p class="quiet small">
      Trained on {{ counted(report.labels.training, 'photo') }}, and compared with {{ parent }} on
      {{ counted(report.labels.heldOut, 'other') }}.
      {{ report.labels.notes.join(' ') }}
    </p>
    <div class="row wrap tables">
      <table class="ruled">
        <tr>
          <th scope="col">Measure</th>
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
    <ChangedPhotos title="Photos whose result changed" :changed="report.changed" />
    <ChangedPhotos
      v-if="report.referrals"
      :title="`Photos whose referral changed, of ${report.referrals.photos} tried`"
      :changed="changedReferrals"
    />
    <LeftOutList :left-out="report.leftOut ?? []" />
    <details>
      <summary>How training went</summary>
      <div class="row wrap">
        <LinePlot v-for="plot in curvePlots(report.curves)" :key="plot.title" :plot />
      </div>
    </details>
  </section>
</template>

<style scoped>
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
