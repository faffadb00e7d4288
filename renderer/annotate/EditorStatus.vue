<script setup lang="ts">
import { computed } from 'vue';
import { LAYER_COLOURS, LAYER_NAMES } from '../../shared/layers.ts';
import { TOOLS } from '../canvas/tools/index.ts';
import { useKeys } from '../parts/keys.ts';
import { useEditor } from '../stores/editor.ts';
import type { Desk } from './desk.ts';

const WIDTHS = [1, 2, 3, 5, 7, 9, 13, 19, 27, 41, 61, 91, 141, 221];
const SAVING = { saved: 'Saved', saving: 'Saving…', failed: 'Not saved', conflict: 'Not saved' };

const props = defineProps<{ desk: Desk | undefined }>();
const editor = useEditor();
const saving = computed(() => props.desk && SAVING[props.desk.opened.work.saving.value.state]);
const size = computed({
  get: () => WIDTHS.indexOf(editor.brushWidth),
  set: (index) => (editor.brushWidth = WIDTHS[index] ?? editor.brushWidth),
});

useKeys('Tools', [
  { keys: ['[', ']'], label: 'Smaller, larger brush', run: (i) => (size.value += i ? 1 : -1), repeats: true },
]);
</script>

<template>
  <div class="row small status">
    <span class="swatch" :style="{ background: LAYER_COLOURS[editor.layer] }" />
    <strong>{{ LAYER_NAMES[editor.layer] }}</strong>
    <label v-if="['Brush', 'Eraser'].includes(editor.tool)" class="row">
      <input v-model.number="size" type="range" aria-label="Brush width" min="0" :max="WIDTHS.length - 1" />
      {{ editor.brushWidth }} px <kbd>[</kbd><kbd>]</kbd>
    </label>
    <span class="grow clip quiet">{{ TOOLS[editor.tool].hint }} Hold Space to pan.</span>
    <output aria-label="Saving" :class="saving === 'Not saved' ? 'urgent' : 'quiet'">{{ saving }}</output>
  </div>
</template>

<style scoped>
.status {
  height: 30px;
  padding: 0 10px;
  white-space: nowrap;
}
label {
  gap: 4px;
}
</style>
