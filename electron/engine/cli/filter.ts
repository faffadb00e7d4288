import type { Filter } from '../../../shared/views.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { report, type Flags } from './output.ts';

export async function filter(name: Filter, from: string, to: string, flags: Flags): Promise<void> {
  using worker = new WorkerProcess();
  await worker.run('filterFile', name, from, to);
  report(flags, { filter: name, out: to }, `Wrote ${to}`);
}
