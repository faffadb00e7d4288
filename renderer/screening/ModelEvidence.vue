<script setup lang="ts">
import { computed } from 'vue';
import type { Lesion } from '../../shared/findings.ts';
import type { Box } from '../../shared/geometry.ts';
import { LAYER_NAMES, LESIONS } from '../../shared/layers.ts';
import { nearestExudate, quadrantOf, QUADRANTS } from '../../shared/screening/fields.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { headline } from '../project/wording.ts';
import type { FieldView } from '../stores/visits.ts';
import ModelFlags from './ModelFlags.vue';

const props = defineProps<{ field: FieldView }>();
const emit = defineEmits<{ spot: [box: Box] }>();
const { value: lesions } = useLoaded(
  () => props.field.prediction?.id ?? null,
  async () =>
    props.field.prediction
      ? (await api.project.predictedLayers.query(props.field.prediction.id)).flatMap((layer) => layer.lesions)
      : [],
);
const summary = computed(() => headline({ ...props.field, failure: null }));
const nearest = computed(() => nearestExudate(lesions.value ?? [], props.field));
const rows = computed(() => {
  const { disc, eye } = props.field;
  const all = (lesions.value ?? []).toSorted((a, b) => b.confidence - a.confidence);
  const places =
    disc && eye
      ? QUADRANTS.map(
          (name) => [name, all.filter(({ centre }) => quadrantOf(centre, disc, eye) === name)] as const,
        )
      : [['Whole field', all] as const];
  return places.map(([name, here]) => ({
    name,
    cells: LESIONS.map((kind) => here.filter((lesion) => lesion.kind === kind)),
  }));
});
let last: Lesion | undefined;

/** Each click goes on to the next, surest first. */
function visit(some: Lesion[]): void {
  last = some[(some.findIndex((lesion) => lesion === last) + 1) % some.length];
  emit('spot', last.box);
}

useKeys('Visits', [
  {
    keys: ['Q'],
    label: "The model's lesions, surest first",
    run: () => visit((lesions.value ?? []).toSorted((a, b) => b.confidence - a.confidence)),
    when: () => Boolean(lesions.value?.length),
  },
]);
</script>

<template>
  <section aria-label="Model's suggestion">
    <p class="row wrap">
      <span class="quiet" title="For the field that is chosen">Model:</span>
      <strong :class="summary.tone">{{ summary.text }}</strong>
    </p>
    <p v-if="field.prediction && 'reason' in field.prediction.findings" class="small">
      {{ field.prediction.findings.reason }}
    </p>
    <ModelFlags v-if="field.prediction" :findings="field.prediction.findings" />
    <table v-if="lesions?.length" class="small">
      <tr>
        <td />
        <th v-for="kind in LESIONS" :key="kind" scope="col" :title="LAYER_NAMES[kind]">{{ kind }}</th>
      </tr>
      <tr v-for="{ name, cells } in rows" :key="name">
        <th scope="row">{{ name }}</th>
        <td v-for="(cell, i) in cells" :key="i">
          <button
            class="plain"
            :disabled="!cell.length"
            :aria-label="`${name}, ${LESIONS[i]}: ${cell.length}`"
            @click="visit(cell)"
          >
            {{ cell.length }}
          </button>
        </td>
      </tr>
    </table>
    <button v-if="nearest" class="small" @click="visit([nearest.lesion])">
      Nearest exudate: {{ nearest.discDiameters.toFixed(1) }} DD from the fovea
    </button>
  </section>
</template>

<style scoped>
th,
td {
  padding: 0;
  text-align: center;
  vertical-align: middle;
  font-weight: 400;
}
th[scope='row'] {
  text-align: left;
}
td button {
  width: 100%;
  min-width: 28px;
  padding: 3px;
}
td button:enabled {
  color: var(--accent);
}
</style>
