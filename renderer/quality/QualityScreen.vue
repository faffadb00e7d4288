<script setup lang="ts">
import { computed } from 'vue';
import { figure } from '../../shared/evaluation.ts';
import { GRADES } from '../../shared/grading.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { verdictName } from '../project/wording.ts';
import { useVisits } from '../stores/visits.ts';

const visits = useVisits();
const { value: quality, failure } = useLoaded(
  () => visits.stamp,
  () => api.screening.quality.query(),
);
const bars = computed(() =>
  quality.value
    ? [
        ...GRADES.map((grade) => [verdictName(grade), quality.value?.grades[grade] ?? 0] as const),
        ['Ungradable', quality.value.ungradable] as const,
      ]
    : [],
);
const eyes = computed(() => bars.value.reduce((sum, [, count]) => sum + count, 0));
const rate = (part: number, whole: number): string => (whole ? `${((100 * part) / whole).toFixed(1)}%` : '–');
</script>

<template>
  <main class="page stack" tabindex="0">
    <p v-if="failure" class="caution" role="alert">{{ failure }}</p>
    <template v-if="quality">
      <section class="stack">
        <h2>Signed visits: {{ quality.signed }}</h2>
        <p>
          Referred or called back: <strong>{{ rate(quality.referred, quality.signed) }}</strong> of visits.
          Ungradable: <strong>{{ rate(quality.ungradable, eyes) }}</strong> of eyes.
        </p>
        <table class="bars">
          <tr v-for="[name, count] in bars" :key="name">
            <th scope="row">{{ name }}</th>
            <td>{{ count }}</td>
            <td><meter :value="count" :max="eyes || 1" :aria-label="name" /></td>
          </tr>
        </table>
      </section>
      <section class="stack">
        <h2>Agreement on each eye's grade</h2>
        <p v-if="!quality.agreements.length" class="quiet">This fills as visits are signed.</p>
        <div class="row wrap matrices">
          <table
            v-for="{ rows, columns, kappa, eyes: count, confusion } in quality.agreements"
            :key="rows + columns"
          >
            <caption>
              {{
                rows
              }}
              (rows) and
              {{
                columns
              }}<br /><span class="quiet">Quadratic kappa {{ figure(kappa, 2) }}, on {{ count }} eyes</span>
            </caption>
            <tr>
              <td />
              <th v-for="grade in GRADES" :key="grade" scope="col">{{ grade }}</th>
            </tr>
            <tr v-for="(cells, i) in confusion" :key="i">
              <th scope="row">{{ i }}</th>
              <td v-for="(cell, j) in cells" :key="j" :class="{ same: i === j, quiet: !cell }">
                {{ cell || '·' }}
              </td>
            </tr>
          </table>
        </div>
      </section>
      <section class="stack">
        <h2>Audit trail, latest first. The grades export holds all of it.</h2>
        <table class="small bars">
          <tr v-for="({ at, actor, action, visitId }, i) in quality.audit" :key="i">
            <td class="quiet">{{ new Date(at).toLocaleString() }}</td>
            <td>{{ actor }}</td>
            <td>{{ action }}</td>
            <td class="quiet">{{ visitId && `Visit ${visitId}` }}</td>
          </tr>
        </table>
      </section>
    </template>
  </main>
</template>

<style scoped>
.bars {
  align-self: flex-start;
}
meter {
  width: 320px;
}
.matrices {
  align-items: flex-start;
  gap: 28px;
}
.matrices table {
  width: 290px;
}
.matrices :is(td, th) {
  padding: 2px;
  text-align: center;
}
caption {
  text-align: left;
}
.same {
  background: var(--raised);
}
</style>
