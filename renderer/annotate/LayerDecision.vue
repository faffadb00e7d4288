<script setup lang="ts">
import { computed } from 'vue';
import type { LayerHead } from '../../shared/annotation/layerHead.ts';
import { layerStatus } from '../../shared/annotation/layerStatus.ts';
import type { Layer } from '../../shared/layers.ts';
import { stateTone } from '../project/wording.ts';
import { useLayers } from '../stores/layers.ts';

const layerSet = useLayers();
const props = defineProps<{ heads: readonly LayerHead[]; layer: Layer }>();
const status = computed(() => layerStatus(props.heads, props.layer));
</script>

<template>
  <div role="group" :aria-label="`What is in force: ${layerSet.name(layer)}`">
    <p :class="stateTone(status.state)">{{ status.summary }}</p>
    <ul class="quiet small">
      <li v-for="line in status.passedOver" :key="line">{{ line }}.</li>
    </ul>
  </div>
</template>
