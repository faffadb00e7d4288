<script setup lang="ts">
import { computed } from 'vue';
import { LAYER_COLOURS } from '../../shared/layers.ts';
import type { Answers } from '../engine/client.ts';

type Masks = NonNullable<Answers['project']['evaluation']>['groups'][number]['masks'];

const PLOT = { left: 44, top: 10, width: 330, height: 190 };
const props = defineProps<{ masks: Masks }>();
const curves = computed(() => props.masks.filter(({ lesions }) => lesions > 0));
// Doubling steps, since the classes' false positives differ a hundredfold.
const ticks = computed(() => {
  const most = Math.max(
    2,
    ...curves.value.flatMap(({ curve }) => curve.map(({ falsePerPhoto }) => falsePerPhoto)),
  );
  return [0, ...Array.from({ length: Math.ceil(Math.log2(most)) + 1 }, (_, i) => 2 ** i)];
});
const x = (count: number): number =>
  PLOT.left + (PLOT.width * Math.log1p(count)) / Math.log1p(ticks.value[ticks.value.length - 1]);
const y = (share: number | null): number => PLOT.top + PLOT.height * (1 - (share ?? 0));
</script>

<template>
  <svg
    v-if="curves.length"
    viewBox="0 0 410 240"
    width="410"
    role="img"
    aria-label="Share of lesions found against false lesions a photo"
  >
    <g v-for="share in [0, 0.25, 0.5, 0.75, 1]" :key="share">
      <path :d="`M${PLOT.left} ${y(share)}h${PLOT.width}`" stroke="#333" />
      <text :x="PLOT.left - 6" :y="y(share) + 4" text-anchor="end">{{ share * 100 }}%</text>
    </g>
    <text v-for="tick in ticks" :key="tick" :x="x(tick)" :y="y(0) + 15" text-anchor="middle">{{ tick }}</text>
    <text :x="PLOT.left + PLOT.width / 2" y="234" text-anchor="middle">
      Lesions found, against false lesions a photo. Dots: the default.
    </text>
    <g v-for="{ layer, curve, atThreshold } in curves" :key="layer" :color="LAYER_COLOURS[layer]">
      <polyline
        :points="curve.map((p) => `${x(p.falsePerPhoto)},${y(p.sensitivity)}`).join(' ')"
        fill="none"
        stroke="currentColor"
        stroke-width="2"
      />
      <circle
        v-if="atThreshold"
        :cx="x(atThreshold.falsePerPhoto)"
        :cy="y(atThreshold.sensitivity)"
        r="4"
        fill="currentColor"
      />
      <text
        v-for="end in curve.slice(-1)"
        :key="end.threshold"
        :x="x(end.falsePerPhoto) + 6"
        :y="y(end.sensitivity) + 4"
      >
        {{ layer }}
      </text>
    </g>
  </svg>
</template>

<style scoped>
text {
  font-size: 11px;
  fill: var(--quiet);
}
</style>
