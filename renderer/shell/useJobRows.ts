import { computed, type ComputedRef } from 'vue';
import type { Progress } from '../../shared/progress.ts';
import { api } from '../engine/client.ts';
import { useIntake } from '../stores/intake.ts';
import { useSession, type JobStatus } from '../stores/session.ts';

const LABELS: Record<JobStatus['kind'], string> = {
  import: 'Importing',
  sample: 'Making the sample',
  analyse: 'Analysing',
  export: 'Exporting',
  backup: 'Backing up',
  check: 'Checking',
  evaluate: 'Scoring',
  train: 'Retraining',
  study: 'Comparing',
  consensus: 'Voting',
  measure: 'Measuring',
  spread: 'Spreading labels',
};

interface JobRow {
  key: number | string;
  label: string;
  detail?: string;
  progress: Progress;
  onCancel: () => unknown;
}

/** The engine's jobs, after this window's upload if it has one. */
export function useJobRows(): ComputedRef<JobRow[]> {
  const session = useSession();
  const intake = useIntake();
  return computed(() => [
    ...(intake.uploading
      ? [{ key: 'upload', label: 'Copying', progress: intake.uploading, onCancel: intake.cancel }]
      : []),
    ...session.jobs.map((job) => ({
      key: job.id,
      label: job.stage ?? LABELS[job.kind],
      detail: job.detail,
      progress: job,
      onCancel: () => api.project.cancel.mutate(job.id),
    })),
  ]);
}
