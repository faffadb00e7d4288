<script setup lang="ts">
import { computed } from 'vue';
import { TOOLS } from '../canvas/tools/index.ts';
import { useKeys } from '../parts/keys.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { useLayers } from '../stores/layers.ts';
import type { PhotoEditor } from './photoEditor.ts';

const WIDTHS = [1, 2, 3, 5, 7, 9, 13, 19, 27, 41, 61, 91, 141, 221];
const SAVING = { saved: 'Saved', saving: 'Saving…', failed: 'Not saved', conflict: 'Not saved' };

const layerSet = useLayers();
const props = defineProps<{ editor: PhotoEditor | undefined }>();
const choices = useEditorChoices();
const saving = computed(() => props.editor && SAVING[props.editor.work.saving.value.state]);
const size = computed({
  get: () => WIDTHS.indexOf(choices.brushWidth),
  set: (index) => (choices.brushWidth = WIDTHS[index] ?? choices.brushWidth),
});

useKeys('Tools', [
  {
    keys: ['[', ']'],
    label: 'Smaller or larger brush',
    each: ['Smaller brush', 'Larger brush'],
    run: (i) => (size.value += i ? 1 : -1),
    repeats: true,
  },
]);
</script>

<template>
  <div class="row small status">
    <span class="swatch" :style="{ background: layerSet.table[choices.layer].colour }" />
    <strong>{{ layerSet.name(choices.layer) }}</strong>
    <label v-if="['Brush', 'Eraser'].includes(choices.tool)" class="row">
      <input v-model.number="size" type="range" aria-label="Brush width" min="0" :max="WIDTHS.length - 1" />
      {{ choices.brushWidth }} px <kbd>[</kbd><kbd>]</kbd>
    </label>
    <span class="grow quiet hint">{{ TOOLS[choices.tool].hint }} Hold Space to pan.</span>
    <output aria-label="Saving" :class="saving === 'Not saved' ? 'urgent' : 'quiet'">{{ saving }}</output>
  </div>
</template>

<style scoped>
.status {
  height: calc(2 * var(--small-line) + 6px);
  padding: 0 10px;
  white-space: nowrap;
}
label {
  gap: 4px;
}
.hint {
  white-space: normal;
}
input {
  width: 6rem;
}
</style>
