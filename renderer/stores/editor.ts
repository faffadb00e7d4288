import { defineStore } from 'pinia';
import { reactive, ref } from 'vue';
import { byKey, LAYERS, type Layer } from '../../shared/layers.ts';
import type { Editing } from '../annotate/startingPoint.ts';
import type { ToolName } from '../canvas/tools/index.ts';

/** The annotator's choices, which carry over from one photo to the next. */
export const useEditor = defineStore('editor', () => ({
  role: ref<Editing['role']>('annotator'),
  tool: ref<ToolName>('Brush'),
  layer: ref<Layer>('MA'),
  brushWidth: ref(9),
  locked: reactive(byKey(LAYERS, () => false)),
}));
