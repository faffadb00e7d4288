<script setup lang="ts">
import { computed } from 'vue';
import { recut, type Edit } from '../../shared/annotation/sheet.ts';
import { clamp } from '../../shared/geometry.ts';
import { proposedPatches } from '../../shared/masks/proposal.ts';
import { useKeys } from '../parts/keys.ts';
import type { Desk } from './desk.ts';

const RANGE = { min: 0.05, max: 0.95, step: 0.01 };
const props = defineProps<{ desk: Desk }>();
const map = computed(() => props.desk.opened.proposal[props.desk.layer]?.map);
const threshold = computed(() => (map.value ? props.desk.shown.layers[props.desk.layer].threshold : null));
let cancelled = false;

function cutAt(value: number): Edit {
  const { layer, size } = props.desk;
  return map.value ? recut(layer, proposedPatches(map.value, size, value), value, size) : (sheet) => sheet;
}

function commit(value: number): void {
  props.desk.commit(`Threshold ${value.toFixed(2)}`, cutAt(value));
}

function onSlide({ type, target }: Event): void {
  if (!(target instanceof HTMLInputElement)) return;
  if (cancelled || !props.desk.mayEdit(props.desk.layer)) target.value = String(threshold.value);
  else if (type === 'change') commit(target.valueAsNumber);
  else props.desk.preview(cutAt(target.valueAsNumber));
}

function cancel(): void {
  cancelled = true;
  props.desk.cancel();
}

function resume(): void {
  cancelled = false;
}

/** A slider dragged back to where it began reports no change, and its preview must still go. */
function onRelease(): void {
  const { desk } = props;
  setTimeout(() => desk.cancel());
}

useKeys('Layers', [
  {
    keys: ['Shift+S', 'S'],
    label: 'Looser, stricter threshold',
    run: (i) =>
      commit(clamp(Math.round((threshold.value ?? 0) * 100 + (i ? 5 : -5)) / 100, RANGE.min, RANGE.max)),
    when: () => threshold.value !== null,
  },
]);
</script>

<template>
  <label
    v-if="threshold !== null"
    class="row slider"
    title="Cuts the model's proposal again. What you have edited or accepted stays."
  >
    <span>Threshold</span>
    <input
      class="grow"
      type="range"
      v-bind="RANGE"
      :value="threshold"
      @input="onSlide"
      @change="onSlide"
      @pointerdown="resume"
      @pointerup="onRelease"
      @keydown.left="resume"
      @keydown.right="resume"
      @keydown.esc.stop="cancel"
    />
    {{ threshold.toFixed(2) }}
  </label>
</template>
