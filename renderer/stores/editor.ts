import { defineStore } from 'pinia';
import { reactive, ref } from 'vue';
import type { Editing } from '../../shared/annotation/owner.ts';
import { byKey, LAYERS, type Layer } from '../../shared/layers.ts';
import type { ToolName } from '../canvas/tools/index.ts';

/** The annotator's choices, which carry over from one photo to the next. */
export const useEditorChoices = defineStore('editor', () => ({
  role: ref<Editing['role']>('annotator'),
  tool: ref<ToolName>('Brush'),
  layer: ref<Layer>('MA'),
  brushWidth: ref(9),
  locked: reactive(byKey(LAYERS, () => false)),
}));
