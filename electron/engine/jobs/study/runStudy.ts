// Trains a published method on the photos that retraining learns from, and tests it on those that retraining holds out.
import { mean, quantile, sum } from 'd3-array';
import { showsRetina } from '../../../../shared/findings.ts';
import { GRADES } from '../../../../shared/grading.ts';
import { DISEASE_KEYS, DISEASES } from '../../../../shared/screening/eye.ts';
import { IN_USE, type StudyResult } from '../../../../shared/studies.ts';
import { judge } from '../../analysis/judge.ts';
import { gradeCalled } from '../../learning/gradeScores.ts';
import { diseaseAnswers, type Answers } from '../../learning/questions.ts';
import type { Outcome, Sample, Source } from '../../methods/method.ts';
import { METHODS, type MethodName } from '../../methods/table.ts';
import { diseaseChances } from '../../learning/questions.ts';
import type { ModelSet } from '../../networks/modelSet.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { modelsInUse } from '../../project/modelVersions.ts';
import { observationOf, predictedLayers } from '../../project/observations.ts';
import { predictionOf } from '../../project/predictions.ts';
import { provenanceNow } from '../../project/provenance.ts';
import { saveStudy } from '../../project/studies.ts';
import { fieldOf } from '../../project/visits.ts';
import { analyseProject } from '../analyseProject.ts';
import type { StagedContext } from '../job.ts';
import { unusedWork } from '../leftOutWork.ts';
import {
  labelledPhotos,
  splitMaterial,
  type Labelled,
  type Material,
  type Subject,
} from '../train/material.ts';
import { keepingRefusal, Refusal } from '../train/refusal.ts';
import { DISEASE_LABELS, GRADE_LABELS } from '../train/subjects.ts';
import { WorkerProcess } from '../workerProcess.ts';
import { methodFeatures, settle, valuesOf } from './methodFeatures.ts';
import { graderFeatures } from '../graderFeatures.ts';

/** One training patient in this many validates. */
const VALIDATION = 8;

export interface StudyRequest {
  method: MethodName;
  asInPaper?: boolean;
  settings?: Record<string, number>;
}

type Photo = Labelled<unknown> & { label: number; diseases: Answers };

function photosFor<T>(
  { project: { db } }: StagedContext,
  models: ModelSet,
  subject: Subject<T>,
  labelsOf: (truth: T) => Pick<Photo, 'label' | 'diseases'>,
): Material<Photo> {
  const gathered = labelledPhotos(db, subject);
  const labelled = gathered.labelled.map((photo) => ({ ...photo, ...labelsOf(photo.truth) }));
  const usable = labelled.filter(
    ({ id }) => !('noRetina' in (observationOf(db, id, models.networks)?.observation ?? {})),
  );
  return splitMaterial(db, [models], subject, gathered, usable);
}

function seenIn({ project: { db } }: StagedContext, { version }: ModelSet, { id }: Photo): Source['seen'] {
  const prediction = predictionOf(db, id, version);
  if (!prediction) return null;
  const layers = predictedLayers(db, prediction.id).filter(({ layer }) => layer !== 'OD');
  const eye = fieldOf(db, id)?.eye ?? null;
  return {
    lesions: layers.flatMap(({ lesions }) => lesions),
    square: layers.at(0)?.square ?? { left: 0, top: 0, side: 1 },
    eye,
  };
}

/** The project's own model, as one more row. */
async function ownOutcome(
  context: StagedContext,
  models: ModelSet,
  photos: Photo[],
  classOf: readonly number[] | null,
): Promise<Outcome> {
  const { db } = context.project;
  if (!classOf) {
    const { diseases } = models.heads;
    const chances: number[][] = [];
    for (const photo of photos) {
      context.onProgress?.(chances.length, photos.length);
      const features = await graderFeatures(context, models, photo);
      chances.push(features ? diseaseChances(diseases, features) : DISEASE_KEYS.map(() => 0));
    }
    return { name: IN_USE, chances, flagAt: DISEASE_KEYS.map((disease) => diseases.thresholds[disease]) };
  }
  const all = photos.map(({ id }) =>
    judge(observationOf(db, id, models.networks)?.observation ?? { noRetina: '' }, models.heads),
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

async function study(
  given: Omit<StagedContext, 'worker'>,
  { method, ...request }: StudyRequest,
): Promise<StudyResult> {
  using worker = new WorkerProcess(given.signal);
  const context = { ...given, worker };
  const { project, onStage, onProgress } = context;
  const { classOf, needsAnalysis, settings: known } = await worker.run('describeMethod', method);
  const settings = settle(known, request.settings, request.asInPaper);
  const models = modelsInUse(project);
  const provenance = provenanceNow(project.db, models, [classOf ? 'grades' : 'diseases']);

  const { training, heldOut, counts, ...material } = classOf
    ? photosFor(context, models, GRADE_LABELS, ({ grade }) => ({ label: classOf[grade], diseases: [] }))
    : photosFor(context, models, DISEASE_LABELS, (present) => ({
        label: 0,
        diseases: diseaseAnswers(present),
      }));
  const patients = [...new Set(training.map(({ patient }) => patient))];
  const validating = new Set(patients.filter((_, i) => i % VALIDATION === VALIDATION - 1));
  if (
    classOf &&
    new Set(
      training.filter(({ patient }) => !validating.has(patient)).map(({ label }) => label >= classOf[2]),
    ).size < 2
  )
    throw new Refusal(['Training needs photos both with and without referable disease.'], material.leftOut);
  onStage?.('Analysing');
  const analysed = [...(needsAnalysis ? training : []), ...(classOf ? heldOut : [])];
  await analyseProject(context, { models, only: new Set(analysed.map(({ id }) => id)) });

  onStage?.('Finding features');
  const samples = new Map<number, Sample<string> & { patient: string }>();
  for (const [done, photo] of [...training, ...heldOut].entries()) {
    onProgress?.(done, training.length + heldOut.length);
    const seen = needsAnalysis ? seenIn(context, models, photo) : null;
    if (needsAnalysis && !seen) continue;
    const features = await methodFeatures(context, method, settings, photo, seen).catch(keepProblem);
    if (features instanceof Problem) continue;
    const findings = predictionOf(project.db, photo.id, models.version)?.findings;
    const { label, diseases, patient } = photo;
    samples.set(photo.id, {
      features,
      label,
      diseases,
      patient,
      poor: findings !== undefined && showsRetina(findings) && findings.status !== 'graded',
    });
  }
  const [taught, tested] = [training, heldOut].map((photos) =>
    photos.flatMap(({ id }) => samples.get(id) ?? []),
  );
  const lost = [...training, ...heldOut].filter(({ id }) => !samples.has(id));
  const leftOut = [
    ...material.leftOut,
    ...unusedWork(project.db, lost, [classOf ? 'grade' : 'diseases'], 'methodFailed'),
  ];
  if (taught.length === 0 || tested.length === 0)
    throw new Refusal(['Too few of the photos can be read.'], leftOut);
  await worker.run('startStudy', method, valuesOf(settings), {
    training: taught.filter(({ patient }) => !validating.has(patient)),
    validation: taught.filter(({ patient }) => validating.has(patient)),
    test: tested.map(({ features }) => features),
  });
  const outcomes: Outcome[] = [];
  onStage?.('Learning');
  for (
    let next = await worker.run('continueStudy');
    next !== 'done';
    next = await worker.run('continueStudy')
  ) {
    if (next !== 'working') outcomes.push(next);
    onStage?.(`Learning; rows so far: ${outcomes.length}`);
  }

  // The graph's chances are not probabilities, so every row calls a disease as often as the training photos have it.
  const flagAt = ({ chances }: Outcome): number[] =>
    DISEASE_KEYS.map((_, d) => {
      const share = mean(training, ({ diseases }) => diseases[d]) ?? 0;
      return quantile(chances, 1 - share, (each) => each[d]) ?? 1;
    });
  onStage?.('Scoring');
  const all = [
    ...outcomes.map((outcome) => (classOf ? outcome : { flagAt: flagAt(outcome), ...outcome })),
    await ownOutcome(
      context,
      models,
      heldOut.filter(({ id }) => samples.has(id)),
      classOf,
    ),
  ];
  const rows = await worker.run(
    'scoreOutcomes',
    all,
    tested,
    classOf,
    classOf ? ['Referable'] : Object.values(DISEASES),
  );
  const result = {
    method,
    title: METHODS[method].title,
    madeAt: new Date().toISOString(),
    settings,
    labels: { ...counts, training: taught.length, heldOut: tested.length },
    rows,
    leftOut,
    provenance,
  };
  saveStudy(project.db, result);
  return result;
}

export function runStudy(
  context: Omit<StagedContext, 'worker'>,
  request: StudyRequest,
): Promise<StudyResult> {
  return keepingRefusal(context.project, request.method, () => study(context, request));
}
