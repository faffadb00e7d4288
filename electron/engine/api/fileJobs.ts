// The jobs that read or write outside the project.
import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { backUpProject, describeBackup } from '../jobs/backUpProject.ts';
import { checkProject, describeCheck } from '../jobs/checkProject.ts';
import { describeExport, exportProject, finishExport } from '../jobs/export/exportProject.ts';
import { describeImport, importFiles } from '../jobs/import/importFiles.ts';
import type { JobContext } from '../jobs/job.ts';
import { Problem } from '../problem.ts';
import type { JobRequest } from '../project/jobRecords.ts';
import { isProject } from '../project/project.ts';

const PROBLEMS_SHOWN = 5;

/** Returns what to tell the user. */
export async function performFileJob(
  job: JobContext,
  request: Extract<JobRequest, { kind: 'import' | 'export' | 'backup' | 'check' }>,
  allowed: (path: string) => boolean,
): Promise<{ tone: 'info' | 'result' | 'problem'; text: string }> {
  if (request.kind === 'import')
    return {
      tone: 'info',
      text: describeImport(await importFiles(job, request.paths, { allowed, base: request.base })),
    };
  if (request.kind === 'check') {
    const summary = await checkProject(job);
    const lines = summary.problems.slice(0, PROBLEMS_SHOWN).map(({ name, reason }) => `${name}: ${reason}`);
    if (summary.problems.length > lines.length) lines.push('“redfree check” lists the rest.');
    return {
      tone: lines.length > 0 ? 'problem' : 'result',
      text: [describeCheck(summary), ...lines].join('\n'),
    };
  }
  // A job that resumes comes from the project's own records, and a project may come from anywhere.
  if (!allowed(realpathSync.native(dirname(request.out))))
    throw new Problem(
      'An unfinished job would write to a folder that Redfree has not been given. Start it again.',
    );
  // Each has a new folder, so one that is whole was finished just before a crash.
  if (request.kind === 'backup' ? isProject(request.out) : await finishExport(request))
    return { tone: 'result', text: `Finished writing ${request.out}.` };
  const text =
    request.kind === 'backup'
      ? describeBackup(await backUpProject(job, request.out))
      : describeExport(await exportProject(job, request));
  return { tone: 'result', text };
}
