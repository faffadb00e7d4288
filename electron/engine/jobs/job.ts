import type { Project } from '../project/project.ts';
import type { WorkerProcess } from './workerProcess.ts';
import type { Curves } from '../../../shared/training.ts';

/** What the command line and the API each give a piece of long work. */
export interface JobContext {
  project: Project;
  worker: WorkerProcess;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  onPhoto?: (id: number) => void;
}

/** For work that has several stages, each with its own progress. */
export interface StagedContext extends JobContext {
  onStage?: (stage: string) => void;
  onCurves?: (curves: Curves) => void;
}
