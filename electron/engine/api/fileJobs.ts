// The jobs that read or write outside the project.
import { existsSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Notice } from '../../../shared/notices.ts';
import { backUpProject, describeBackup } from '../jobs/backUpProject.ts';
import { checkProject, describeCheck } from '../jobs/checkProject.ts';
import { describeExport, exportProject, finishExport } from '../jobs/export/exportProject.ts';
import { describeImport, importFiles } from '../jobs/import/importFiles.ts';
import type { JobContext } from '../jobs/job.ts';
import { finishBackup, removeIfEmpty, removeUnfinishedBackup } from '../jobs/unfinishedBackup.ts';
import { Problem } from '../problem.ts';
import type { RefusedFile } from '../project/photos.ts';
import { noticeTo } from './events.ts';
import { isOfWatchedFolder } from './folderWatch.ts';
import type { JobHost, RequestOf } from './jobKinds.ts';

const PROBLEMS_SHOWN = 5;

function withProblems(text: string, problems: readonly RefusedFile[]): Notice {
  const lines = problems.slice(0, PROBLEMS_SHOWN).map(({ name, reason }) => `${name}: ${reason}`);
  if (problems.length > lines.length) lines.push('“redfree check” lists the rest.');
  return { tone: lines.length > 0 ? 'problem' : 'result', text: [text, ...lines].join('\n') };
}

/** Each job has a new folder, so if that is already complete, the job finished just before a crash. */
const finished = (out: string): Notice => ({
  tone: 'result',
  text: 'An interrupted export or backup has been finished.',
  made: { folder: out },
});

/** A resumed job's destination comes from the project's records, which are untrusted, so it is checked again. */
function checkDestination(out: string, { allowed }: JobHost): void {
  if (!existsSync(dirname(out)))
    throw new Problem(
      `${dirname(out)} cannot be reached. Connect its disk and start again. If ${out} is there, delete it: it is unfinished, and holds patient data.`,
    );
  if (!allowed(realpathSync.native(existsSync(out) ? out : dirname(out))))
    throw new Problem(
      'An unfinished job would write to a folder that Redfree has not been given. Start it again.',
    );
}

export async function performImport(
  context: JobContext,
  request: RequestOf<'import'>,
  { open, analysis, watch, allowed }: JobHost,
): Promise<Notice | undefined> {
  const onPhoto = (id: number): void => {
    context.onPhoto?.(id);
    if (!analysis.paused) open.analyse();
  };
  const job = { ...context, onPhoto };
  const text = isOfWatchedFolder(request)
    ? await watch.importWaiting(job, allowed)
    : describeImport(await importFiles(job, request.paths, { ...request, allowed }));
  return text === undefined ? undefined : { tone: 'info', text };
}

export async function performCheck(job: JobContext): Promise<Notice> {
  const summary = await checkProject(job);
  return withProblems(describeCheck(summary), summary.problems);
}

export async function performBackup(
  job: JobContext,
  { out }: RequestOf<'backup'>,
  host: JobHost,
): Promise<Notice> {
  checkDestination(out, host);
  if (await finishBackup(out)) return finished(out);
  const summary = await backUpProject(job, out);
  return { ...withProblems(describeBackup(summary), summary.leftOut), made: { folder: out } };
}

export async function discardBackup({ out }: RequestOf<'backup'>, host: JobHost): Promise<void> {
  checkDestination(out, host);
  await removeUnfinishedBackup(out);
  await removeIfEmpty(out);
}

export async function performExport(
  job: JobContext,
  request: RequestOf<'export'>,
  host: JobHost,
): Promise<Notice> {
  checkDestination(request.out, host);
  if (await finishExport(request)) return finished(request.out);
  const summary = await exportProject(job, request);
  return { tone: 'result', text: describeExport(request, summary), made: { folder: request.out } };
}

/** An export that is stopped clears up after itself, but one that waits may hold files from before a crash. */
export async function discardExport(request: RequestOf<'export'>, host: JobHost): Promise<void> {
  const { out, format } = request;
  checkDestination(out, host);
  if (await finishExport(request)) host.emit(noticeTo('administer', finished(out)));
  await rm(join(out, `.unfinished-${format}`), { recursive: true, force: true });
  await removeIfEmpty(out);
}
