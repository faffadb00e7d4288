import type { Project } from '../project/project.ts';
import type { WorkerProcess } from './workerProcess.ts';

/** What the command line and the API each give a piece of long work. */
export interface JobContext {
  project: Project;
  worker: WorkerProcess;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  onPhoto?: (id: number) => void;
}
