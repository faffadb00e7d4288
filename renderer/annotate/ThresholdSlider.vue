<script setup lang="ts">
import { computed } from 'vue';
import type { Edit } from '../../shared/annotation/sheet.ts';
import { AWAITS_PROPOSAL, recut } from '../../shared/annotation/threshold.ts';
import { clamp } from '../../shared/geometry.ts';
import { subtract } from '../../shared/masks/mask.ts';
import { proposedPatches } from '../../shared/masks/proposal.ts';
import { useKeys } from '../parts/keys.ts';
import type { PhotoEditor } from './photoEditor.ts';

const RANGE = { min: 0.05, max: 0.95, step: 0.01 };
const props = defineProps<{ editor: PhotoEditor }>();
const proposed = computed(() => props.editor.loaded.proposal[props.editor.layer]);
const map = computed(() => proposed.value?.map);
const cut = computed(() => {
  const { threshold } = props.editor.shown.layers[props.editor.layer];
  return threshold === AWAITS_PROPOSAL ? null : threshold;
});
const threshold = computed(() => (map.value ? cut.value : null));
/** Only where a cut would remove nothing: it replaces every pixel that no person decided. */
const mayAddProposal = computed(() => {
  const { mask, touched } = props.editor.sheet.layers[props.editor.layer];
  return !props.editor.inConsensus && subtract(mask, touched).length === 0;
});
let cancelled = false;

function cutAt(value: number): Edit {
  const { layer, size } = props.editor;
  return map.value ? recut(layer, proposedPatches(map.value, size, value), value, size) : (sheet) => sheet;
}

function commit(value: number): void {
  props.editor.commit(`Threshold ${value.toFixed(2)}`, cutAt(value));
}

function add(value: number): void {
  props.editor.commit("Added the model's proposal", cutAt(value));
}

function onSlide({ type, target }: Event): void {
  if (!(target instanceof HTMLInputElement)) return;
  if (cancelled || !props.editor.mayEdit(props.editor.layer)) target.value = String(threshold.value);
  else if (type === 'change') commit(target.valueAsNumber);
  else props.editor.preview(cutAt(target.valueAsNumber));
}

function cancel(): void {
  cancelled = true;
  props.editor.cancel();
}

function resume(): void {
  cancelled = false;
}

/** A slider dragged back to where it began reports no change, and its preview must still go. */
function onRelease(): void {
  const { editor } = props;
  setTimeout(() => editor.cancel());
}

useKeys('Layers', [
  {
    keys: ['Shift+S', 'S'],
    label: 'Propose more or fewer lesions',
    each: ['Propose more lesions (lower threshold)', 'Propose fewer lesions (higher threshold)'],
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
    title="A higher threshold proposes fewer lesions. What you have edited or accepted stays."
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
  <button v-else-if="proposed && mayAddProposal" class="small" @click="add(proposed.threshold)">
    Add the model's proposal
  </button>
  <p v-else-if="editor.loaded.blankStart && cut !== null" class="quiet small">
    Your work on this layer began from the model's proposal, so Blank start leaves it in view.
  </p>
</template>
