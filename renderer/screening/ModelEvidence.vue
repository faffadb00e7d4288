<script setup lang="ts">
import { computed } from 'vue';
import { whyNoGrade, type Lesion } from '../../shared/findings.ts';
import type { Box } from '../../shared/geometry.ts';
import { BUILT_IN, byKey, LESIONS } from '../../shared/layers.ts';
import { nearestExudate } from '../../shared/screening/fields.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { headline } from '../project/wording.ts';
import type { FieldView } from '../stores/visits.ts';
import ModelFlags from './ModelFlags.vue';
import QuadrantCounts from './QuadrantCounts.vue';

/** As the form beside the photos calls them. */
const NAMES = { ...byKey(LESIONS, (kind) => BUILT_IN[kind].name), SE: 'Cotton wool spots' };

const props = defineProps<{ field: FieldView }>();
const emit = defineEmits<{ spot: [box: Box] }>();
const { value: lesions, failure } = useLoaded(
  () => props.field.prediction?.id ?? null,
  async () => {
    const layers = props.field.prediction
      ? await api.project.predictedLayers.query(props.field.prediction.id)
      : [];
    return layers.flatMap((layer) => layer.lesions).toSorted((a, b) => b.confidence - a.confidence);
  },
);
const summary = computed(() => headline({ ...props.field, failure: null }));
const nearest = computed(() => nearestExudate(lesions.value ?? [], props.field));
const legend = computed(() =>
  LESIONS.map((kind) => ({ kind, marked: lesions.value?.filter((lesion) => lesion.kind === kind) ?? [] })),
);
let last: Lesion | undefined;

/** Each click goes on to the next, surest first. */
function visit(some: Lesion[]): void {
  last = some[(some.findIndex((lesion) => lesion === last) + 1) % some.length];
  emit('spot', last.box);
}

useKeys('Reading', [
  {
    keys: ['Q'],
    label: "Go to the model's next lesion",
    run: () => visit(lesions.value ?? []),
    when: () => Boolean(lesions.value?.length),
  },
]);
</script>

<template>
  <section aria-label="Model's suggestion">
    <div class="row wrap">
      <p class="grow verdict">
        <span class="quiet" title="For the chosen field">Model: </span
        ><strong :class="summary.tone">{{ summary.text }}</strong>
      </p>
      <button
        v-if="nearest"
        class="small"
        title="The nearest exudate that the model has marked"
        @click="visit([nearest.lesion])"
      >
        Exudate {{ nearest.discDiameters.toFixed(1) }} DD from fovea
      </button>
      <QuadrantCounts
        v-if="lesions?.length && field.disc && field.eye"
        :lesions
        :disc="field.disc"
        :eye="field.eye"
        @visit="visit"
      />
    </div>
    <p v-if="failure" class="small caution">{{ failure }}</p>
    <ul v-else-if="field.prediction" class="row wrap legend" aria-label="Legend of the model's lesions">
      <li v-for="{ kind, marked } in legend" :key="kind">
        <button
          class="plain small"
          :disabled="!marked.length"
          title="Go to the next of these"
          @click="visit(marked)"
        >
          <span class="swatch" :style="{ borderColor: BUILT_IN[kind].colour }" />{{ NAMES[kind] }}
          <strong>{{ marked.length }}</strong>
        </button>
      </li>
    </ul>
    <div v-if="field.prediction" class="row wrap flags">
      <p v-if="field.prediction.findings.status !== 'graded'" class="small">
        {{ whyNoGrade(field.prediction.findings) }}
      </p>
      <ModelFlags :findings="field.prediction.findings" />
    </div>
  </section>
</template>

<style scoped>
.verdict {
  min-width: fit-content;
}
.legend {
  gap: 0;
  margin-inline: -6px;
}
.legend button {
  padding-inline: 5px;
  font-weight: 400;
}
.swatch {
  border: 2px solid;
}
.flags {
  gap: 0 12px;
}
</style>
