import { defineStore } from 'pinia';
import { computed, reactive, ref } from 'vue';
import type { Layer } from '../../shared/layers.ts';
import type { Look } from '../canvas/compose.ts';

/** They differ in lightness as well as hue, and none is the red or orange of the fundus. */
export const LAYER_COLOURS: Record<Layer, string> = {
  MA: '#00e5ff',
  HE: '#3d5afe',
  EX: '#00b070',
  SE: '#ffffff',
  OD: '#ff9de0',
  VS: '#f0e442',
};

/** How photos are shown. It carries over from one photo to the next. */
export const useDisplay = defineStore('display', () => {
  const redFree = ref(false);
  const opacity = ref(0.7);
  /** True while the key that hides every layer is held. */
  const peeking = ref(false);
  const visible = reactive<Record<Layer, boolean>>({
    MA: true,
    HE: true,
    EX: true,
    SE: true,
    OD: true,
    VS: false,
  });
  const outlined = reactive<Record<Layer, boolean>>({
    MA: false,
    HE: false,
    EX: false,
    SE: false,
    OD: true,
    VS: false,
  });
  const look = computed<Look>(() => ({ redFree: redFree.value, opacity: peeking.value ? 0 : opacity.value }));

  return { redFree, opacity, peeking, visible, outlined, look };
});
