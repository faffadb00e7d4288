import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import type { Filter } from '../../../shared/views.ts';
import { writeOwnFiles } from '../formats/ownFiles.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { report, type Flags } from './output.ts';

export async function filter(name: Filter, from: string, to: string, flags: Flags): Promise<void> {
  using worker = new WorkerProcess();
  await using aside = await mkdtempDisposable(join(tmpdir(), 'redfree-'));
  const made = join(aside.path, `view${extname(to)}`);
  await worker.run('filterFile', name, from, made);
  await writeOwnFiles(dirname(to), { [basename(to)]: await readFile(made) });
  report(flags, { filter: name, out: to }, `Wrote ${to}`);
}
