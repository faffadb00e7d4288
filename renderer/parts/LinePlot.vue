<script setup lang="ts">
import { onWatcherCleanup, ref, watchEffect } from 'vue';
import { plotSvg, type Plot } from '../../shared/plot.ts';

const props = defineProps<{ plot: Plot }>();
const address = ref('');

watchEffect(() => {
  const made = URL.createObjectURL(new Blob([plotSvg(props.plot)], { type: 'image/svg+xml' }));
  address.value = made;
  onWatcherCleanup(() => URL.revokeObjectURL(made));
});
</script>

<template>
  <img :src="address" width="360" :alt="`${plot.title}: ${plot.y.label} against ${plot.x.label}`" />
</template>

<style scoped>
img {
  align-self: flex-start;
  border-radius: 6px;
}
</style>
