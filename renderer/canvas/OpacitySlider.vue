<script setup lang="ts">
import { clamp } from '../../shared/geometry.ts';
import { LAYER_NAMES, LAYERS } from '../../shared/layers.ts';
import { useKeys } from '../parts/keys.ts';
import { useDisplay } from '../stores/display.ts';

const display = useDisplay();

useKeys('View', [
  {
    keys: LAYERS.map((_, i) => `Shift+${i + 1}`),
    label: 'Show or hide a layer',
    each: LAYERS.map((layer) => `Show or hide ${LAYER_NAMES[layer].toLowerCase()}`),
    run: (i) => (display.visible[LAYERS[i]] = !display.visible[LAYERS[i]]),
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
