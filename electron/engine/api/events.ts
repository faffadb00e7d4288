import type { JobStatus } from '../jobs/lane.ts';
import type { WorklistEntry } from '../project/worklist.ts';

/** What the engine pushes to every open window. */
export type EngineEvent =
  /** Something changed that has no event of its own: ask for the state again. */
  | { type: 'refresh' }
  | { type: 'photo'; entry: WorklistEntry }
  | { type: 'jobs'; jobs: JobStatus[] }
  | { type: 'notice'; tone: 'info' | 'problem'; text: string };
