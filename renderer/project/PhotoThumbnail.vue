<script setup lang="ts">
import { onMounted, useTemplateRef } from 'vue';
import { request } from '../engine/client.ts';

const props = defineProps<{ id: number; /** As wide as its place. */ large?: boolean }>();
const canvas = useTemplateRef('canvas');

// An <img> cannot send the secret, so the bytes are fetched and drawn.
onMounted(async () => {
  const response = await request(`photos/${props.id}/thumbnail`).catch(() => null);
  // A photo that is missing says why when it is opened.
  if (!response) return;
  const bitmap = await createImageBitmap(await response.blob());
  canvas.value?.getContext('2d')?.drawImage(bitmap, 0, 0);
  bitmap.close();
});
</script>

<template>
  <canvas ref="canvas" :class="{ large }" width="192" height="144" />
</template>

<style scoped>
canvas {
  display: block;
  flex: none;
  width: 64px;
  background: #000;
  border-radius: 3px;
}
.large {
  width: 100%;
}
</style>
