<script setup lang="ts">
import type { MethodName } from '../../shared/methods.ts';
import { api } from '../engine/client.ts';
import JpegImage from '../parts/JpegImage.vue';
import { useLoaded } from '../parts/useLoaded.ts';

const props = defineProps<{ method: MethodName; photoId: number }>();
const { value: stages, failure } = useLoaded(
  () => [props.method, props.photoId],
  () => api.methods.stages.query({ ...props }),
);
</script>

<template>
  <section class="card" aria-label="What the method sees">
    <h2>What it sees in the photo that is chosen</h2>
    <p v-if="!stages" :class="failure ? 'caution' : 'quiet'">{{ failure ?? 'Working…' }}</p>
    <div class="stages">
      <figure v-for="{ name, jpeg } in stages" :key="name">
        <JpegImage :jpeg alt="" />
        <figcaption class="small quiet">{{ name }}</figcaption>
      </figure>
    </div>
  </section>
</template>

<style scoped>
.stages {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr));
  gap: 12px;
}
img {
  width: 100%;
}
</style>
