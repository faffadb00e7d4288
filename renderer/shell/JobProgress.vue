<script setup lang="ts">
import { computed } from 'vue';
import { describeProgress, type Progress } from '../../shared/progress.ts';
import type { JobStatus } from '../stores/session.ts';

const props = defineProps<{
  label: string;
  detail?: string;
  /** On one line, for the status bar. */
  brief?: boolean;
  progress: Progress & Partial<Pick<JobStatus, 'state'>>;
}>();
defineEmits<{ cancel: [] }>();

const state = computed(() => props.progress.state ?? 'running');
const heading = computed(() => {
  const { label, progress } = props;
  if (state.value === 'waiting') return `${label}: waiting its turn`;
  if (state.value === 'stopping') return `${label}: stopping…`;
  return progress.total > 0 ? `${label} ${describeProgress(progress)}` : `${label}…`;
});
const cancelName = computed(() =>
  ['Cancel', props.label.toLowerCase(), props.detail].filter(Boolean).join(' '),
);
</script>

<template>
  <div class="row job" :class="{ brief }" :title="detail">
    <div class="grow">
      <p class="small clip">{{ heading }}</p>
      <p v-if="detail && !brief" class="small quiet clip" :title="detail">{{ detail }}</p>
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
  padding: 6px 10px;
  font-variant-numeric: tabular-nums;
}
.brief {
  flex: none;
  min-width: 20rem;
  padding: 0;
}
progress {
  margin-top: 2px;
}
</style>
