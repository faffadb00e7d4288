import { defineStore } from 'pinia';
import { reactive, ref, watch } from 'vue';
import type { Editing } from '../../shared/annotation/owner.ts';
import type { Layer } from '../../shared/layers.ts';
import type { ToolName } from '../canvas/tools/index.ts';
import { useLayers } from './layers.ts';

/** The annotator's choices, which carry over from one photo to the next. */
export const useEditorChoices = defineStore('editor', () => {
  const layers = useLayers();
  const layer = ref<Layer>('MA');
  watch(
    () => layers.codes,
    (codes) => codes.includes(layer.value) || (layer.value = 'MA'),
    { flush: 'sync' },
  );
  return {
    role: ref<Editing['role']>('annotator'),
    tool: ref<ToolName>('Brush'),
    layer,
    brushWidth: ref(9),
    locked: reactive<Record<Layer, boolean>>({}),
  };
});
