<script setup lang="ts">
import type { Layer } from '../../shared/layers.ts';
import OpacitySlider from '../canvas/OpacitySlider.vue';
import { useDisplay } from '../stores/display.ts';
import { useLayers } from '../stores/layers.ts';

defineProps<{ counts: Partial<Record<Layer, number>> }>();
const layerSet = useLayers();
const display = useDisplay();
</script>

<template>
  <section aria-label="Layers">
    <h2>What the model marked</h2>
    <label v-for="layer in layerSet.codes" :key="layer" class="row">
      <input v-model="display.visible[layer]" type="checkbox" />
      <span class="swatch" :style="{ background: layerSet.table[layer].colour }" />
      <span class="grow">{{ layerSet.name(layer) }}</span>
      <span>{{ counts[layer] }}</span>
    </label>
    <OpacitySlider />
  </section>
</template>
