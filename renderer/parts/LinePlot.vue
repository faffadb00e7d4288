<script setup lang="ts">
import { computed } from 'vue';
import { plotSvg, type Plot } from '../../shared/plot.ts';
import BlobImage from './BlobImage.vue';

const props = defineProps<{ plot: Plot }>();
const blob = computed(() => new Blob([plotSvg(props.plot)], { type: 'image/svg+xml' }));
</script>

<template>
  <BlobImage :blob width="360" :alt="`${plot.title}: ${plot.y.label} against ${plot.x.label}`" />
</template>

<style scoped>
img {
  align-self: flex-start;
  border-radius: 6px;
}
</style>
