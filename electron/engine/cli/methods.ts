import { figure } from '../../../shared/evaluation.ts';
import { DISEASE_KEYS } from '../../../shared/screening/eye.ts';
import { describeSettings, METRIC_NAMES, METRICS } from '../../../shared/studies.ts';
import { toCsv } from '../formats/csv.ts';
import { writeStudy } from '../formats/studyFiles.ts';
import { withNames } from '../jobs/leftOutWork.ts';
import { runStudy } from '../jobs/study/runStudy.ts';
import { spreadLabels, type SPREAD_FEATURES } from '../jobs/study/spreadLabels.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import type { MethodName } from '../../../shared/methods.ts';
import { refuseInsideProject } from '../project/outsideProjects.ts';
import { openProject } from '../project/project.ts';
import { methodFilesOf } from '../project/trainedMethods.ts';
import { listLeftOut, printRefusal } from './leftOut.ts';
import { progressLine, report, stagedProgress, textTable, type Flags } from './output.ts';

interface CompareFlags extends Flags {
  method: MethodName;
  paper?: boolean;
  set?: Record<string, number>;
  out?: string;
}

export async function compare(folder: string, flags: CompareFlags): Promise<void> {
  if (flags.out) refuseInsideProject(flags.out);
  using project = openProject(folder);
  const result = await runStudy(
    { project, ...stagedProgress() },
    { method: flags.method, asInPaper: flags.paper, settings: flags.set },
  ).catch(printRefusal(project.db, flags));
  if (flags.out) await writeStudy(flags.out, result, [], methodFilesOf(project.db, flags.method));
  const { title, labels, rows } = result;
  const table = textTable([
    ['', ...Object.values(METRIC_NAMES), "McNemar's p"],
    ...rows.map(({ name, metrics, mcNemar }) => [
      name,
      ...METRICS.map((metric) => figure(metrics[metric])),
      figure(mcNemar),
    ]),
  ]);
  const head = `${title}, with ${describeSettings(result)}. Trained on ${labels.training} photos, and tested on ${labels.heldOut}.`;
  const leftOut = withNames(project.db, result.leftOut);
  report(
    flags,
    { ...result, leftOut },
    [
      head,
      table,
      ...rows.flatMap(({ name, note }) => (note ? `${name}: ${note}` : [])),
      ...listLeftOut(project.db, leftOut),
    ].join('\n'),
  );
}

export async function spread(
  folder: string,
  flags: Flags & { features: (typeof SPREAD_FEATURES)[number] },
): Promise<void> {
  using project = openProject(folder);
  using worker = new WorkerProcess();
  const { photos } = await spreadLabels(
    { project, worker, onProgress: progressLine('Read') },
    flags.features,
  );
  // Not the label columns' names, so that this table can never be imported as people's labels.
  const columns = ['file', ...DISEASE_KEYS.map((disease) => `${disease}_chance`)];
  const rows = photos.map(({ name, chances }) => ({
    file: name,
    ...Object.fromEntries(DISEASE_KEYS.map((disease) => [`${disease}_chance`, chances[disease].toFixed(4)])),
  }));
  report(flags, photos, toCsv(columns, rows).trimEnd());
}
