import { existsSync } from 'node:fs';
import { backUpProject, describeBackup } from '../jobs/backUpProject.ts';
import { checkProject, describeCheck } from '../jobs/checkProject.ts';
import { removeIfEmpty, removeUnfinishedBackup } from '../jobs/unfinishedBackup.ts';
import { Problem } from '../problem.ts';
import { openProject } from '../project/project.ts';
import { listCauses, progressLine, report, type Flags } from './output.ts';

export async function backup(folder: string, flags: Flags & { out: string }): Promise<void> {
  using project = openProject(folder);
  const folderIsNew = !existsSync(flags.out);
  const cancel = new AbortController();
  const interrupt = (): void =>
    cancel.abort(new Problem('The backup was cancelled, and its files are removed.'));
  // Not `once`: a launcher passes on the same Ctrl+C, which would end the clearing up.
  process.on('SIGINT', interrupt);
  try {
    const job = { project, signal: cancel.signal, onProgress: progressLine('Copied') };
    const summary = await backUpProject(job, flags.out);
    report(
      flags,
      summary,
      `${describeBackup(summary)} It is in “${summary.out}”.` + listCauses(summary.leftOut),
    );
  } catch (error) {
    await removeUnfinishedBackup(flags.out);
    if (folderIsNew) await removeIfEmpty(flags.out);
    throw error;
  } finally {
    process.off('SIGINT', interrupt);
  }
}

export async function check(folder: string, flags: Flags): Promise<void> {
  using project = openProject(folder);
  const summary = await checkProject({ project, onProgress: progressLine('Checked') });
  const ok = summary.problems.length === 0;
  report(flags, { ok, ...summary }, describeCheck(summary) + listCauses(summary.problems));
  if (!ok) process.exitCode = 1;
}
