import { defineStore } from 'pinia';
import { computed, reactive, ref, watch } from 'vue';
import type { Layer } from '../../shared/layers.ts';
import type { Look, Wash } from '../../shared/masks/compose.ts';
import type { Mask } from '../../shared/masks/mask.ts';
import { useLayers } from './layers.ts';

/** The published methods' own filters are shown under Methods. */
export const VIEW_NAMES = {
  colour: 'Colour',
  clahe: 'More contrast (CLAHE)',
  graham: 'Even lighting (Graham)',
};
export type ViewName = keyof typeof VIEW_NAMES;

/** How photos are shown. It carries over from one photo to the next. */
export const useDisplay = defineStore('display', () => {
  const view = ref<ViewName>('colour');
  const redFree = ref(false);
  const brightness = ref(1);
  const contrast = ref(1);
  const opacity = ref(0.7);
  /** True while the key that hides every layer is held. */
  const peeking = ref(false);
  /** True while the key that makes a drag pan is held. */
  const panning = ref(false);
  const dustShown = ref(true);
  const layers = useLayers();
  const visible = reactive<Record<Layer, boolean>>({});
  const outlined = reactive<Record<Layer, boolean>>({});
  watch(
    () => layers.table,
    (table) => {
      for (const [layer, { kind }] of Object.entries(table).filter(([layer]) => !(layer in visible))) {
        visible[layer] = kind !== 'vessels';
        // Soft exudates are white, so their white fill would hide them.
        outlined[layer] = kind === 'region' || layer === 'SE';
      }
    },
    { immediate: true, flush: 'sync' },
  );
  const look = computed<Look>(() => ({
    redFree: redFree.value,
    brightness: brightness.value,
    contrast: contrast.value,
    opacity: peeking.value ? 0 : opacity.value,
  }));

  /** The visible layers, with the smallest lesions on top. A reader gets outlines only, to see what is marked. */
  function washesOf(maskOf: (layer: Layer) => Mask | undefined, { reading = false } = {}): Wash[] {
    const { codes, lesions, table } = layers;
    return [...lesions, ...codes.filter((layer) => !lesions.includes(layer))].reverse().flatMap((layer) => {
      const mask = visible[layer] && maskOf(layer);
      return mask ? [{ mask, colour: table[layer].colour, outline: reading || outlined[layer] }] : [];
    });
  }

  return {
    panning,
    view,
    brightness,
    contrast,
    washesOf,
    redFree,
    opacity,
    peeking,
    dustShown,
    visible,
    outlined,
    look,
  };
});
