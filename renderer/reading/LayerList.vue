<script setup lang="ts">
import { LAYER_COLOURS, LAYER_NAMES, LAYERS, type Layer } from '../../shared/layers.ts';
import OpacitySlider from '../canvas/OpacitySlider.vue';
import { useDisplay } from '../stores/display.ts';

defineProps<{ counts: Partial<Record<Layer, number>> }>();
const display = useDisplay();
</script>

<template>
  <section aria-label="Layers">
    <h2>What the model marked</h2>
    <label v-for="layer in LAYERS" :key="layer" class="row">
      <input v-model="display.visible[layer]" type="checkbox" />
      <span class="swatch" :style="{ background: LAYER_COLOURS[layer] }" />
      <span class="grow">{{ LAYER_NAMES[layer] }}</span>
      <span>{{ counts[layer] }}</span>
    </label>
    <OpacitySlider />
  </section>
</template>
