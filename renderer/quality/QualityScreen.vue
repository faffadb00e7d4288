<script setup lang="ts">
import { ClipboardCheck } from '@lucide/vue';
import { computed } from 'vue';
import { describeAction } from '../../shared/audit.ts';
import { FEW_PHOTOS, figure } from '../../shared/evaluation.ts';
import { GRADES } from '../../shared/grading.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import BarPlot from '../parts/BarPlot.vue';
import EmptyState from '../parts/EmptyState.vue';
import { useLoaded } from '../parts/useLoaded.ts';
import { dateAndTime, verdictName } from '../project/wording.ts';
import ConfusionTable from '../scores/ConfusionTable.vue';
import { useVisits } from '../stores/visits.ts';

const CATEGORIES = [...GRADES, 'ungradable' as const].map((verdict) => [verdictName(verdict)]);

const visits = useVisits();
const { value: quality, failure } = useLoaded(
  () => visits.stamp,
  () => api.screening.quality.query(),
  { keep: true },
);
const eyes = computed(() => (quality.value ? [...quality.value.grades, quality.value.ungradable] : []));
const rate = (part: number, whole: number): string => (whole ? `${((100 * part) / whole).toFixed(1)}%` : '–');
</script>

<template>
  <main class="page" tabindex="0">
    <div>
      <h2 class="title">Quality</h2>
      <p class="quiet">How the signed visits were graded, and how well the graders agree.</p>
    </div>
    <p v-if="failure" class="note caution" role="alert">{{ failure }}</p>
    <template v-if="quality">
      <div v-if="quality.signed" class="cards">
        <section class="card">
          <h3>Outcomes</h3>
          <dl>
            <div>
              <dt class="quiet">Signed visits</dt>
              <dd class="title">{{ quality.signed }}</dd>
            </div>
            <div>
              <dt class="quiet">Referred or called back</dt>
              <dd class="title">{{ rate(quality.referred, quality.signed) }}</dd>
            </div>
            <div>
              <dt class="quiet">Eyes that were ungradable</dt>
              <dd class="title">
                {{
                  rate(
                    quality.ungradable,
                    eyes.reduce((a, b) => a + b),
                  )
                }}
              </dd>
            </div>
          </dl>
        </section>
        <section class="card">
          <h3>Eyes by final grade</h3>
          <BarPlot :categories="CATEGORIES" :series="[{ name: 'Eyes', values: eyes }]" />
        </section>
      </div>
      <EmptyState
        v-else
        :icon="ClipboardCheck"
        title="No visit has been signed yet"
        text="Referral rates and agreement between graders appear here as visits are signed."
      />
      <section v-if="quality.agreements.length" class="card">
        <h3>Agreement on each eye's grade</h3>
        <p class="quiet">Quadratic kappa is 1 for full agreement, and 0 for no more than chance.</p>
        <div class="row wrap matrices">
          <div
            v-for="{ rows, columns, kappa, eyes: count, confusion } in quality.agreements"
            :key="rows + columns"
            class="stack"
          >
            <ConfusionTable
              :title="`${rows} (rows) and ${columns}`"
              corner="Grade"
              :confusion
              :referable-from="0"
            />
            <p>
              Kappa <strong>{{ figure(kappa, 2) }}</strong>, on {{ counted(count, 'eye') }}
              <span v-if="count < FEW_PHOTOS" class="badge caution">Too few to judge</span>
            </p>
          </div>
        </div>
      </section>
      <section v-if="quality.audit.length" class="card">
        <h3>Audit trail</h3>
        <p class="quiet">The latest entries come first. The Grades export holds all of them.</p>
        <table class="ruled">
          <tr>
            <th v-for="name in ['When', 'Who', 'What', 'Visit number']" :key="name" scope="col">
              {{ name }}
            </th>
          </tr>
          <tr v-for="({ at, actor, action, visitId }, i) in quality.audit" :key="i">
            <td class="quiet">{{ dateAndTime(at) }}</td>
            <td>{{ actor }}</td>
            <td>{{ describeAction(action) }}</td>
            <td class="quiet">{{ visitId }}</td>
          </tr>
        </table>
      </section>
    </template>
  </main>
</template>

<style scoped>
dl {
  flex: 1;
  display: grid;
  align-content: space-around;
  gap: 8px;
}
.matrices {
  align-items: flex-start;
  gap: 24px 40px;
}
.matrices > * {
  width: 21rem;
}
</style>
