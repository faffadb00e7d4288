import type { Backend } from '../networks/backend.ts';
import { WorkerProcess } from './workerProcess.ts';

/** Asks a new worker, so that the answer is the one that analysis would get now. */
export async function detectBackend(): Promise<Backend> {
  using worker = new WorkerProcess();
  return await worker.run('backend');
}
