import { figure, GROUP_NAMES } from '../../../shared/evaluation.ts';
import { analyseProject } from '../jobs/analyseProject.ts';
import { evaluateProject, type GroupScores } from '../jobs/evaluateProject.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { BUNDLED_MODELS } from '../locations.ts';
import { readModelSet } from '../networks/cards.ts';
import { openProject } from '../project/project.ts';
import { progressLine, report, warnIfSlow, type Flags } from './output.ts';

function describe({ group, masks, meanLesionAupr, grades, fovea }: GroupScores): string {
  const row = (cells: (string | number)[]): string =>
    cells
      .map((cell) => String(cell).padEnd(12))
      .join('')
      .trimEnd();
  const lines = [
    masks.length > 0 && row(['Layer', 'Photos', 'Dice', 'AUPR', 'Lesions hit', 'False a photo']),
    ...masks.map(({ layer, photos, dice, aupr, atThreshold }) =>
      row([
        layer,
        photos,
        figure(dice),
        figure(aupr),
        figure(atThreshold?.sensitivity),
        figure(atThreshold?.falsePerPhoto, 1),
      ]),
    ),
    meanLesionAupr !== null && `Mean lesion AUPR ${figure(meanLesionAupr)}`,
    grades &&
      `Grades of ${grades.photos} photos (${grades.ungraded} got none): quadratic kappa ${figure(grades.kappa)}; referable ` +
        `AUC ${figure(grades.auc)}, sensitivity ${figure(grades.sensitivity)}, specificity ${figure(grades.specificity)}`,
    fovea &&
      `Fovea of ${fovea.photos} photos (${fovea.notPlaced} got none): mean error ${figure(fovea.meanError, 1)} pixels`,
  ];
  return [GROUP_NAMES[group], ...lines.filter(Boolean)].join('\n  ');
}

export async function evaluate(folder: string, flags: Flags): Promise<void> {
  const models = readModelSet(BUNDLED_MODELS);
  using project = openProject(folder);
  using worker = new WorkerProcess();
  await analyseProject(
    { project, worker, onProgress: progressLine('Analysed') },
    { models, onBackend: warnIfSlow },
  );
  const evaluation = await evaluateProject({ project, worker, onProgress: progressLine('Scored') }, models);
  const parts = evaluation.groups.map(describe);
  if (parts.length === 0) parts.push('The project has no approved masks and no grades to score against.');
  if (evaluation.notAnalysed > 0)
    parts.push(`Photos that could not be analysed, and are in no score: ${evaluation.notAnalysed}`);
  report(flags, evaluation, parts.join('\n\n'));
}
