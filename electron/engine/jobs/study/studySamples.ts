// A study's photos: those that retraining learns from, and those that it holds out.
import type { Database } from 'better-sqlite3';
import { showsRetina } from '../../../../shared/findings.ts';
import { toCrop } from '../../../../shared/geometry.ts';
import type { LeftOut } from '../../../../shared/leftOut.ts';
import { METHODS, type MethodName } from '../../../../shared/methods.ts';
import type { LabelCounts } from '../../../../shared/training.ts';
import { diseaseAnswers, type Answers } from '../../learning/questions.ts';
import { SPOT_GRID, type Sample, type Spot, type Study } from '../../methods/method.ts';
import type { ModelSet } from '../../networks/modelSet.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { observationOf, predictedLayers } from '../../project/observations.ts';
import type { PhotoRecord } from '../../project/photos.ts';
import { predictionOf } from '../../project/predictions.ts';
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
import { Refusal } from '../train/refusal.ts';
import { DISEASE_LABELS, GRADE_LABELS } from '../train/subjects.ts';
import { methodFeatures, type Setting } from './methodFeatures.ts';

/** One in this many training patients is used for validation. */
const VALIDATION = 8;

type Labels = { label: number; diseases: Answers };
type Photo = Labelled<unknown> & Labels;

export interface StudySamples {
  /** Features are given by their paths. */
  study: Study<string>;
  /** The test photos, with the labels that the study lacks. */
  tested: (PhotoRecord & Labels & { patient: string })[];
  counts: LabelCounts;
  leftOut: LeftOut[];
}

function photosFor<T>(
  db: Database,
  models: ModelSet,
  subject: Subject<T>,
  labelsOf: (truth: T) => Labels,
): Material<Photo> {
  const gathered = labelledPhotos(db, subject);
  const labelled = gathered.labelled.map((photo) => ({ ...photo, ...labelsOf(photo.truth) }));
  const usable = labelled.filter(
    ({ id }) => !('noRetina' in (observationOf(db, id, models.networks)?.observation ?? {})),
  );
  return splitMaterial(db, [models], subject, gathered, usable);
}

function markedIn(db: Database, predictionId: number): Spot[] {
  return predictedLayers(db, predictionId).flatMap(({ lesions, square }) =>
    lesions.map(({ kind, confidence, area, box }) => ({
      ...toCrop({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, square, SPOT_GRID),
      area: area * (SPOT_GRID / square.side) ** 2,
      kind,
      confidence,
    })),
  );
}

export async function studySamples(
  context: StagedContext,
  models: ModelSet,
  method: MethodName,
  settings: readonly Setting[],
): Promise<StudySamples> {
  const { project, worker, onStage, onProgress } = context;
  const { db } = project;
  const { classOf } = METHODS[method];
  const { training, heldOut, ...material } = classOf
    ? photosFor(db, models, GRADE_LABELS, ({ grade }) => ({ label: classOf[grade], diseases: [] }))
    : photosFor(db, models, DISEASE_LABELS, (present) => ({ label: 0, diseases: diseaseAnswers(present) }));
  const patients = [...new Set(training.map(({ patient }) => patient))];
  const validating = new Set(patients.filter((_, i) => i % VALIDATION === VALIDATION - 1));
  const teaching = training.filter(({ patient }) => !validating.has(patient));
  if (classOf && new Set(teaching.map(({ label }) => label >= classOf[2])).size < 2)
    throw new Refusal(['Training needs photos both with and without referable disease.'], material.leftOut);

  onStage?.('Analysing');
  const { needsAnalysis } = await worker.run('describeMethod', method);
  const analysed = [...(needsAnalysis ? training : []), ...(classOf ? heldOut : [])];
  await analyseProject(context, { models, only: new Set(analysed.map(({ id }) => id)) });

  onStage?.('Finding features');
  const all = [...training, ...heldOut];
  const samples = new Map<number, Sample<string>>();
  for (const [done, photo] of all.entries()) {
    onProgress?.(done, all.length);
    const prediction = predictionOf(db, photo.id, models.version);
    if (needsAnalysis && !prediction) continue;
    const features = await methodFeatures(context, method, settings, photo).catch(keepProblem);
    if (features instanceof Problem) continue;
    samples.set(photo.id, {
      features,
      eye: fieldOf(db, photo.id)?.eye ?? null,
      marked: needsAnalysis && prediction ? markedIn(db, prediction.id) : [],
      label: photo.label,
      diseases: photo.diseases,
      poor: !!prediction && showsRetina(prediction.findings) && prediction.findings.status !== 'graded',
    });
  }
  const samplesOf = (photos: Photo[]): Sample<string>[] => photos.flatMap(({ id }) => samples.get(id) ?? []);
  const study = {
    training: samplesOf(teaching),
    validation: samplesOf(training.filter(({ patient }) => validating.has(patient))),
    test: samplesOf(heldOut).map(({ features, eye, marked }) => ({ features, eye, marked })),
  };
  const lost = all.filter(({ id }) => !samples.has(id));
  const leftOut = [
    ...material.leftOut,
    ...unusedWork(db, lost, [classOf ? 'grade' : 'diseases'], 'methodFailed'),
  ];
  if (study.training.length === 0 || study.test.length === 0)
    throw new Refusal(['Too few of the photos can be read.'], leftOut);
  return {
    study,
    leftOut,
    tested: heldOut.filter(({ id }) => samples.has(id)),
    counts: {
      ...material.counts,
      training: study.training.length + study.validation.length,
      heldOut: study.test.length,
    },
  };
}
