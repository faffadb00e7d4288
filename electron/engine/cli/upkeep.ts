import { backUpProject, describeBackup } from '../jobs/backUpProject.ts';
import { checkProject, describeCheck } from '../jobs/checkProject.ts';
import { openProject } from '../project/project.ts';
import { listCauses, progressLine, report, type Flags } from './output.ts';

export async function backup(folder: string, flags: Flags & { out: string }): Promise<void> {
  using project = openProject(folder);
  const summary = await backUpProject({ project, onProgress: progressLine('Copied') }, flags.out);
  report(flags, summary, describeBackup(summary) + listCauses(summary.leftOut));
}

export async function check(folder: string, flags: Flags): Promise<void> {
  using project = openProject(folder);
  const summary = await checkProject({ project, onProgress: progressLine('Checked') });
  const ok = summary.problems.length === 0;
  report(flags, { ok, ...summary }, describeCheck(summary) + listCauses(summary.problems));
  if (!ok) process.exitCode = 1;
}
