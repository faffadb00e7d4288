<script setup lang="ts">
import { useQuality } from '../stores/quality.ts';

const { cameras = [], graders = [] } = defineProps<{ cameras?: string[]; graders?: string[] }>();
const { filter } = useQuality();

/** A year is typed a digit at a time, and the field holds a date after each. */
function setDay(end: 'from' | 'to', { target }: Event): void {
  const { value } = target as HTMLInputElement;
  if (value === '' || value >= '1900') filter[end] = value || null;
}
const withChosen = (names: string[], chosen: string | null): string[] => [
  ...new Set([...names, chosen ?? []].flat()),
];
</script>

<template>
  <div class="row wrap" role="group" aria-label="Filter">
    <label class="row"
      >Photographed from
      <input :value="filter.from" type="date" max="9999-12-31" @change="setDay('from', $event)"
    /></label>
    <label class="row"
      >to <input :value="filter.to" type="date" max="9999-12-31" @change="setDay('to', $event)"
    /></label>
    <select v-model="filter.camera" aria-label="Camera">
      <option :value="null">All cameras</option>
      <option v-for="camera in withChosen(cameras, filter.camera)" :key="camera" :value="camera">
        {{ camera }}
      </option>
    </select>
    <select v-if="graders.length || filter.grader" v-model="filter.grader" aria-label="Grader">
      <option :value="null">All graders</option>
      <option v-for="grader in withChosen(graders, filter.grader)" :key="grader" :value="grader">
        {{ grader }}
      </option>
    </select>
  </div>
</template>

<style scoped>
select {
  max-width: 20rem;
}
</style>
