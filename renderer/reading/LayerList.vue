<script setup lang="ts">
import { clamp } from '../../shared/geometry.ts';
import { LAYER_NAMES, LAYERS, type Layer } from '../../shared/layers.ts';
import { useKeys } from '../parts/keys.ts';
import { LAYER_COLOURS, useDisplay } from '../stores/display.ts';

defineProps<{ counts: Partial<Record<Layer, number>> }>();
const display = useDisplay();

useKeys('View', [
  {
    keys: LAYERS.map((_, i) => `Shift+${i + 1}`),
    label: 'Show or hide a layer',
    run: (i) => (display.visible[LAYERS[i]] = !display.visible[LAYERS[i]]),
  },
  {
    keys: [',', '.'],
    label: 'Fade the layers out, in',
    run: (i) => (display.opacity = clamp(display.opacity + (i ? 0.1 : -0.1), 0, 1)),
    repeats: true,
  },
]);
</script>

<template>
  <section aria-label="Layers">
    <h2>Model's layers</h2>
    <label v-for="layer in LAYERS" :key="layer" class="row">
      <input v-model="display.visible[layer]" type="checkbox" />
      <span class="swatch" :style="{ background: LAYER_COLOURS[layer] }" />
      <span class="grow">{{ LAYER_NAMES[layer] }}</span>
      <span>{{ counts[layer] }}</span>
    </label>
    <label class="row">
      <span class="quiet">Opacity</span>
      <input v-model.number="display.opacity" class="grow" type="range" min="0" max="1" step="0.05" />
    </label>
  </section>
</template>

<style scoped>
.swatch {
  width: 12px;
  height: 12px;
  border-radius: 50%;
}
</style>
