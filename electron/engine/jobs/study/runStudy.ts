// Trains a published method on the photos that retraining learns from, and tests it on those that retraining holds out.
import { mean, quantile, sum } from 'd3-array';
import { GRADES } from '../../../../shared/grading.ts';
import { METHODS, type MethodName } from '../../../../shared/methods.ts';
import { DISEASE_KEYS } from '../../../../shared/screening/eye.ts';
import { IN_USE, type StudyResult } from '../../../../shared/studies.ts';
import { judge } from '../../analysis/judge.ts';
import { gradeCalled } from '../../learning/gradeScores.ts';
import { diseaseChances } from '../../learning/questions.ts';
import type { Outcome, Study, Trained } from '../../methods/method.ts';
import { methodFiles } from '../../methods/trainedMethod.ts';
import { flagLevels } from '../../networks/heads.ts';
import type { ModelSet } from '../../networks/modelSet.ts';
import { modelsInUse } from '../../project/modelVersions.ts';
import { observationOf } from '../../project/observations.ts';
import type { PhotoRecord } from '../../project/photos.ts';
import { provenanceNow } from '../../project/provenance.ts';
import { saveStudy } from '../../project/studies.ts';
import { saveMethodFiles } from '../../project/trainedMethods.ts';
import { photoFeatures } from '../photoFeatures.ts';
import type { StagedContext } from '../job.ts';
import { keepingRefusal } from '../train/refusal.ts';
import { WorkerProcess } from '../workerProcess.ts';
import { settle, valuesOf } from './methodFeatures.ts';
import { studySamples } from './studySamples.ts';

export interface StudyRequest {
  method: MethodName;
  asInPaper?: boolean;
  settings?: Record<string, number>;
}

/** The project's own model, as one more row. */
async function ownOutcome(
  context: StagedContext,
  models: ModelSet,
  photos: PhotoRecord[],
  classOf: readonly number[] | null,
): Promise<Outcome> {
  const { db } = context.project;
  if (!classOf) {
    const { diseases } = models.heads;
    const chances: number[][] = [];
    for (const photo of photos) {
      context.onProgress?.(chances.length, photos.length);
      const features = await photoFeatures(context, models, photo);
      chances.push(features ? diseaseChances(diseases, features) : DISEASE_KEYS.map(() => 0));
    }
    return { name: IN_USE, chances, flagAt: DISEASE_KEYS.map((disease) => flagLevels(diseases)[disease]) };
  }
  const all = photos.map(({ id }) =>
    judge(observationOf(db, id, models.networks)?.observation ?? { noRetina: 'noField' }, models.heads),
  );
  const chances = all.map((findings) => {
    const byGrade =
      findings.status === 'graded'
        ? findings.probabilities
        : GRADES.map((grade) => Number(grade === gradeCalled(findings)));
    return [...new Set(classOf)].map((label) =>
      sum(GRADES, (grade) => (classOf[grade] === label ? byGrade[grade] : 0)),
    );
  });
  return { name: IN_USE, chances, called: all.map((findings) => classOf[gradeCalled(findings)]) };
}

/** The graph's scores are not probabilities, so each row's threshold flags a disease at its rate in the training photos. */
function flagAt({ training, validation }: Study<string>, { chances }: Outcome): number[] {
  return DISEASE_KEYS.map((_, d) => {
    const share = mean([...training, ...validation], ({ diseases }) => diseases[d]) ?? 0;
    return quantile(chances, 1 - share, (each) => each[d]) ?? 1;
  });
}

async function learn({ worker, onStage }: StagedContext): Promise<{ outcomes: Outcome[]; trained: Trained }> {
  const outcomes: Outcome[] = [];
  let main: Trained | undefined;
  for (;;) {
    onStage?.(`Learning; rows so far: ${outcomes.length}`);
    const next = await worker.run('continueStudy');
    if (next === 'done') break;
    if (next === 'working') continue;
    const { trained, ...outcome } = next;
    main ??= trained;
    outcomes.push(outcome);
  }
  if (!main) throw new Error('The method kept nothing of its training.');
  return { outcomes, trained: main };
}

async function study(
  given: Omit<StagedContext, 'worker'>,
  { method, ...request }: StudyRequest,
): Promise<StudyResult> {
  using worker = new WorkerProcess(given.signal);
  const context = { ...given, worker };
  const { db } = context.project;
  const { title, classOf, classes } = METHODS[method];
  const known = await worker.run('describeMethod', method);
  const settings = settle(known.settings, request.settings, request.asInPaper);
  const models = modelsInUse(context.project);
  const provenance = provenanceNow(db, models, [classOf ? 'grades' : 'diseases']);
  const samples = await studySamples(context, models, method, settings);
  await worker.run('startStudy', method, valuesOf(settings), samples.study);
  const { outcomes, trained } = await learn(context);

  context.onStage?.('Scoring');
  const all = [
    ...outcomes.map((each) => (classOf ? each : { ...each, flagAt: flagAt(samples.study, each) })),
    await ownOutcome(context, models, samples.tested, classOf),
  ];
  const rows = await worker.run(
    'scoreOutcomes',
    all,
    samples.tested,
    classOf,
    classOf ? ['Referable'] : classes,
  );
  const madeAt = new Date().toISOString();
  const result = {
    method,
    title,
    madeAt,
    settings,
    rows,
    provenance,
    labels: samples.counts,
    leftOut: samples.leftOut,
  };
  const files = methodFiles({
    ...trained,
    method,
    madeAt,
    row: all[0].name,
    flagAt: all[0].flagAt,
    settings: valuesOf(settings),
  });
  db.transaction(() => {
    saveStudy(db, result);
    saveMethodFiles(db, method, files);
  })();
  return result;
}

export function runStudy(
  context: Omit<StagedContext, 'worker'>,
  request: StudyRequest,
): Promise<StudyResult> {
  return keepingRefusal(context.project, request.method, () => study(context, request));
}
