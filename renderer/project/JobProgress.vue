<script setup lang="ts">
import { computed } from 'vue';
import { describeProgress, type Progress } from '../../shared/progress.ts';
import type { JobStatus } from '../stores/session.ts';

const props = defineProps<{
  label: string;
  detail?: string;
  progress: Progress & Partial<Pick<JobStatus, 'state'>>;
}>();
defineEmits<{ cancel: [] }>();

const state = computed(() => props.progress.state ?? 'running');
const heading = computed(() => {
  const { label, progress } = props;
  if (state.value === 'waiting') return `${label}: waiting its turn`;
  if (state.value === 'stopping') return `${label}: stopping…`;
  return progress.total ? `${label} ${describeProgress(progress)}` : `${label}…`;
});
const cancelName = computed(() =>
  ['Cancel', props.label.toLowerCase(), props.detail].filter(Boolean).join(' '),
);
</script>

<template>
  <div class="row job">
    <div class="grow">
      <p class="small clip">{{ heading }}</p>
      <p v-if="detail" class="small quiet clip" :title="detail">{{ detail }}</p>
      <template v-if="state === 'running'">
        <progress v-if="progress.total" :aria-label="label" :value="progress.done" :max="progress.total" />
        <progress v-else :aria-label="label" />
      </template>
    </div>
    <!-- The second click of a double click would land on the job that moves up into this row. -->
    <button
      class="small"
      :aria-label="cancelName"
      :disabled="state === 'stopping'"
      @click="$event.detail > 1 || $emit('cancel')"
    >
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
