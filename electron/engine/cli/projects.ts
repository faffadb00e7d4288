import { existsSync } from 'node:fs';
import { analyseProject } from '../jobs/analyseProject.ts';
import { importPhotos } from '../jobs/importPhotos.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { BUNDLED_MODELS } from '../locations.ts';
import { readModelSet } from '../networks/cards.ts';
import { Problem } from '../problem.ts';
import { openProject } from '../project/project.ts';
import { listCauses, progressLine, report, warnIfSlow, type Flags } from './output.ts';

export async function importCommand(folder: string, paths: string[], flags: Flags): Promise<void> {
  // Checked first, so that a typing mistake leaves no empty project behind.
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new Problem(`${missing} does not exist.`);
  using project = openProject(folder, { create: true });
  using worker = new WorkerProcess();
  const summary = await importPhotos({ project, worker, onProgress: progressLine('Imported') }, paths);
  const { added, known, refused } = summary;
  report(
    flags,
    summary,
    `${added} added, ${known} already in the project, ${refused.length} not usable.${listCauses(refused)}`,
  );
}

export async function runCommand(folder: string, flags: Flags): Promise<void> {
  const models = readModelSet(BUNDLED_MODELS);
  using project = openProject(folder);
  using worker = new WorkerProcess();
  const context = { project, worker, onProgress: progressLine('Analysed') };
  const { analysed, failed } = await analyseProject(context, { models, onBackend: warnIfSlow });
  report(
    flags,
    { analysed, failed, model: models.version },
    `${analysed} analysed, ${failed.length} failed.${listCauses(failed)}`,
  );
}
