<script setup lang="ts">
import { computed } from 'vue';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useIntake } from '../stores/intake.ts';
import { useSession, type JobStatus } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import JobProgress from './JobProgress.vue';

const LABELS: Record<JobStatus['kind'], string> = {
  import: 'Importing',
  analyse: 'Analysing',
  export: 'Exporting',
  backup: 'Backing up',
  check: 'Checking',
  evaluate: 'Scoring',
  train: 'Retraining',
  study: 'Comparing',
  spread: 'Spreading labels',
};
const props = defineProps<{ /** Shown elsewhere on the screen. */ without?: JobStatus['kind'] }>();
const session = useSession();
const worklist = useWorklist();
const intake = useIntake();
const waiting = computed(() => worklist.counts.waiting);
const jobs = computed(() => session.jobs.filter(({ kind }) => kind !== props.without));
const analyse = (): Promise<void> => api.project.analyse.mutate();

useKeys('Project', [{ keys: ['Shift+N'], label: 'Analyse the photos that are waiting', run: analyse }]);
</script>

<template>
  <JobProgress v-if="intake.uploading" label="Copying" :progress="intake.uploading" @cancel="intake.cancel" />
  <div v-if="jobs.length > 0" class="jobs" role="group" aria-label="Jobs">
    <JobProgress
      v-for="job in jobs"
      :key="job.id"
      :label="job.stage ?? LABELS[job.kind]"
      :detail="job.detail"
      :progress="job"
      @cancel="api.project.cancel.mutate(job.id)"
    />
  </div>
  <button v-if="session.heldBack > 0" class="primary" @click="api.project.importHeldBack.mutate()">
    Import {{ session.heldBack }} left in the watched folder
  </button>
  <button
    v-if="waiting && !session.jobs.some((job) => job.kind === 'analyse')"
    class="primary"
    @click="analyse"
  >
    {{ worklist.counts.unseen === 0 ? `Re-run ${waiting} with these models` : `Analyse ${waiting} waiting` }}
  </button>
</template>

<style scoped>
.jobs {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  max-width: 100%;
  max-height: 35vh;
  overflow-y: auto;
}
.jobs > * {
  flex: 1 1 250px;
}
button {
  margin: 8px 10px;
}
</style>
