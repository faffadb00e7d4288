import { GROUP_NAMES, withInterval } from '../../../shared/evaluation.ts';
import { plotSvg } from '../formats/plotSvg.ts';
import { writeOwnFiles } from '../formats/ownFiles.ts';
import { evaluateProject, type Evaluation } from '../jobs/evaluateProject.ts';
import { withNames } from '../jobs/leftOutWork.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { readModelSet } from '../networks/modelSet.ts';
import { modelsInUse } from '../project/modelVersions.ts';
import { refuseInsideProject } from '../project/outsideProjects.ts';
import { openProject } from '../project/project.ts';
import { listLeftOut } from './leftOut.ts';
import { progressLine, report, textTable, type Flags } from './output.ts';

function describe({ group, figures }: Evaluation['groups'][number]): string {
  const rows = figures.map((each) => [each.name, each.photos, withInterval(each)]);
  return `${GROUP_NAMES[group]}\n${textTable([['', 'Photos', 'Result (95% interval)'], ...rows])}`;
}

function writePlots(folder: string, { groups }: Evaluation): Promise<void> {
  const files = groups.flatMap(({ group, plots }) =>
    plots.map(
      (plot) => [`${group}-${plot.title.toLowerCase().replaceAll(' ', '-')}.svg`, plotSvg(plot)] as const,
    ),
  );
  return writeOwnFiles(folder, Object.fromEntries(files));
}

export async function evaluate(
  folder: string,
  flags: Flags & { plots?: string; models?: string },
): Promise<void> {
  if (flags.plots) refuseInsideProject(flags.plots);
  using project = openProject(folder);
  using worker = new WorkerProcess();
  const models = flags.models ? readModelSet(flags.models) : modelsInUse(project);
  const evaluation = await evaluateProject({ project, worker, onProgress: progressLine('Scoring:') }, models);
  if (flags.plots) await writePlots(flags.plots, evaluation);
  const parts = evaluation.groups.map(describe);
  if (parts.length === 0) parts.push('The project has no approved masks and no labels to score against.');
  if (evaluation.notAnalysed > 0)
    parts.push(`Photos that could not be analysed, and are in no score: ${evaluation.notAnalysed}`);
  const leftOut = withNames(project.db, evaluation.leftOut);
  report(flags, { ...evaluation, leftOut }, [...parts, ...listLeftOut(project.db, leftOut)].join('\n\n'));
}
