<script setup lang="ts">
import { clamp } from '../../shared/geometry.ts';
import { useKeys } from '../parts/keys.ts';
import { useDisplay } from '../stores/display.ts';
import { useLayers } from '../stores/layers.ts';

const layerSet = useLayers();
const display = useDisplay();

useKeys('View', [
  {
    keys: layerSet.keyed.map(({ key }) => `Shift+${key}`),
    label: 'Show or hide a layer',
    each: layerSet.keyed.map(({ layer }) => `Show or hide ${layerSet.lowerName(layer)}`),
    run: (i) => (display.visible[layerSet.keyed[i].layer] = !display.visible[layerSet.keyed[i].layer]),
  },
  {
    keys: [',', '.'],
    label: 'Fade the layers out or in',
    each: ['Fade the layers out', 'Fade the layers in'],
    run: (i) => (display.opacity = clamp(Math.round(display.opacity * 10 + (i ? 1 : -1)) / 10, 0, 1)),
    repeats: true,
  },
]);
</script>

<template>
  <label class="row slider">
    <span>Opacity</span>
    <input v-model.number="display.opacity" class="grow" type="range" min="0" max="1" step="0.05" />
  </label>
</template>
