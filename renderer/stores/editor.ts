import { defineStore } from 'pinia';
import { reactive, ref, watch } from 'vue';
import type { Editing } from '../../shared/annotation/owner.ts';
import type { Layer } from '../../shared/layers.ts';
import type { ToolName } from '../canvas/tools/index.ts';
import { useLayers } from './layers.ts';
import { useNotices } from './notices.ts';
import { useSession } from './session.ts';

/** The annotator's choices, which carry over from one photo to the next. */
export const useEditorChoices = defineStore('editor', () => {
  const layers = useLayers();
  const layer = ref<Layer>('MA');
  watch(
    () => [useSession().project?.key, layers.codes] as const,
    ([project, codes], [before]) => {
      if (codes.includes(layer.value)) return;
      layer.value = 'MA';
      if (project === before)
        useNotices().show({
          tone: 'result',
          text: 'The layer that you were on has been removed. You are now on microaneurysms.',
        });
    },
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
