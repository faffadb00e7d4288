<script setup lang="ts">
import { ClipboardCheck } from '@lucide/vue';
import { FEW_PHOTOS, figure } from '../../shared/evaluation.ts';
import { GRADES } from '../../shared/grading.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import EmptyState from '../parts/EmptyState.vue';
import { useLoaded } from '../parts/useLoaded.ts';
import { verdictName } from '../project/wording.ts';
import ConfusionTable from '../scores/ConfusionTable.vue';
import { useQuality } from '../stores/quality.ts';
import { useSession } from '../stores/session.ts';
import { useVisits } from '../stores/visits.ts';
import CountFigure from './CountFigure.vue';
import QualityFilter from './QualityFilter.vue';
import RateFigure from './RateFigure.vue';

const VERDICTS = [...GRADES, 'ungradable' as const].map(verdictName);

const session = useSession();
const visits = useVisits();
const { filter } = useQuality();
const {
  value: figures,
  failure,
  loading,
} = useLoaded(
  // A team signs all the time, and figures that keep moving cannot be read.
  () => [filter, !session.state?.shared && visits.stamp],
  () => api.quality.dashboard.query(filter),
  { keep: true },
);

function duration(hours: number): string {
  if (hours < 1) return counted(Math.round(hours * 60), 'minute');
  return hours < 48 ? counted(Math.round(hours), 'hour') : counted(Math.round(hours / 24), 'day');
}
</script>

<template>
  <QualityFilter :cameras="figures?.cameras" :graders="figures?.graders" />
  <p v-if="failure" class="note caution" role="alert">{{ failure }}</p>
  <p v-else-if="!figures" class="quiet">Counting…</p>
  <div v-else-if="figures.referred.of.count" class="stack figures" :aria-busy="loading">
    <section class="card" aria-label="Graders">
      <h3>{{ session.allows('arbitrate') ? 'Each grader' : 'Your reads' }}, against the final grade</h3>
      <table class="ruled">
        <tr>
          <th
            v-for="name in ['Grader', 'Reads', 'Sensitivity', 'Specificity', 'Turnaround']"
            :key="name"
            scope="col"
          >
            {{ name }}
          </th>
        </tr>
        <tr v-for="{ grader, reads, sensitivity, specificity, turnaround } in figures.rows" :key="grader">
          <th scope="row">{{ grader }}</th>
          <td><CountFigure :cases="reads" :title="`Read by ${grader}`" /></td>
          <td>
            <RateFigure
              :rate="sensitivity"
              :title="`Sensitivity of ${grader}`"
              hits="Found"
              misses="Missed"
              misses-first
            />
          </td>
          <td>
            <RateFigure
              :rate="specificity"
              :title="`Specificity of ${grader}`"
              hits="Rightly passed"
              misses="Referred needlessly"
              misses-first
            />
          </td>
          <td>
            <CountFigure :cases="turnaround.slowest" :title="`The slower half of the reads by ${grader}`">{{
              duration(turnaround.hours)
            }}</CountFigure>
          </td>
        </tr>
      </table>
      <p class="quiet small">
        Sensitivity and specificity are for anything more than routine recall, with 95% intervals. They count
        only visits that someone else read too. Unless every visit gets a second read, some misses are never
        found, and sensitivity looks better than it is. Turnaround is the median wait for that grader's read.
      </p>
    </section>
    <div class="cards">
      <section class="card">
        <h3>Outcomes</h3>
        <dl>
          <div>
            <dt class="quiet">Signed visits</dt>
            <dd class="title"><CountFigure :cases="figures.referred.of" title="Signed visits" /></dd>
          </div>
          <div>
            <dt class="quiet">Referred or called back</dt>
            <dd class="title">
              <RateFigure
                :rate="figures.referred"
                title="Outcomes"
                hits="Referred or called back"
                misses="Routine recall"
              />
            </dd>
          </div>
          <div>
            <dt class="quiet">Eyes that were ungradable</dt>
            <dd class="title">
              <RateFigure
                :rate="figures.ungradable"
                title="Ungradable eyes"
                hits="Ungradable"
                misses="Graded"
              />
            </dd>
          </div>
        </dl>
      </section>
      <section class="card">
        <h3>Eyes by final international grade</h3>
        <table>
          <tr v-for="(cases, i) in figures.grades" :key="i">
            <th scope="row">{{ VERDICTS[i] }}</th>
            <td><CountFigure :cases :title="`Eyes with the final grade ${VERDICTS[i]}`" /></td>
            <td class="share">
              <div :style="{ width: `${(100 * cases.count) / figures.ungradable.of.count}%` }" />
            </td>
          </tr>
        </table>
      </section>
    </div>
    <section v-if="figures.agreements.length" class="card">
      <h3>Agreement on each eye's international grade</h3>
      <p class="quiet">Quadratic kappa is 1 for full agreement, and 0 for no more than chance.</p>
      <div class="row wrap matrices">
        <div
          v-for="{ rows, columns, kappa, eyes, confusion } in figures.agreements"
          :key="rows + columns"
          class="stack"
        >
          <ConfusionTable
            v-slot="{ truth, called }"
            :title="`${rows} (rows) and ${columns}`"
            corner="Grade"
            :confusion="confusion.map((row) => row.map(({ count }) => count))"
            :referable-from="0"
          >
            <CountFigure
              :cases="confusion[truth][called]"
              :title="`Grade ${truth} from ${rows}, and ${called} from ${columns}`"
            />
          </ConfusionTable>
          <p>
            Kappa
            <CountFigure :cases="eyes" :title="`Graded by ${rows} and ${columns}`">{{
              figure(kappa, 2)
            }}</CountFigure>, on {{ counted(eyes.count, 'eye') }}
            <span v-if="eyes.count < FEW_PHOTOS" class="badge caution">Too few to judge</span>
          </p>
        </div>
      </div>
    </section>
  </div>
  <EmptyState
    v-else
    :icon="ClipboardCheck"
    :title="figures.cameras.length ? 'No signed visit matches' : 'No visit has been signed yet'"
    text="Referral rates and agreement between graders appear here as visits are signed."
  />
</template>

<style scoped>
.figures {
  gap: 16px;
}
[aria-busy='true'] {
  cursor: progress;
}
dl {
  flex: 1;
  display: grid;
  align-content: space-around;
  gap: 8px;
}
th,
td {
  vertical-align: middle;
}
.share {
  width: 50%;
}
.share div {
  height: 12px;
  background: var(--accent);
  border-radius: 3px;
}
.matrices {
  align-items: flex-start;
  gap: 24px 40px;
}
.matrices > * {
  width: 21rem;
}
</style>
