<script setup lang="ts">
import { describeProgress, type Progress } from '../../shared/progress.ts';

defineProps<{ label: string; progress: Progress }>();
defineEmits<{ cancel: [] }>();
</script>

<template>
  <div class="row job">
    <div class="grow">
      <p class="small clip">{{ label }}{{ progress.total ? ` ${describeProgress(progress)}` : '…' }}</p>
      <progress v-if="progress.total" :aria-label="label" :value="progress.done" :max="progress.total" />
      <progress v-else :aria-label="label" />
    </div>
    <button class="small" :aria-label="`Cancel ${label.toLowerCase()}`" @click="$emit('cancel')">
      Cancel
    </button>
  </div>
</template>

<style scoped>
.job {
  min-width: 250px;
  padding: 6px 10px;
  border-bottom: 1px solid var(--line);
  font-variant-numeric: tabular-nums;
}
progress {
  display: block;
  width: 100%;
  height: 10px;
}
</style>
