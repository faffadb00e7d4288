import { beganFromProposal, maskDecision } from '../../../shared/decisions/masks.ts';
import { IMPORTED } from '../../../shared/people.ts';
import { GROUPS, type Group } from '../../../shared/evaluation.ts';
import { showsRetina } from '../../../shared/findings.ts';
import { distance } from '../../../shared/geometry.ts';
import { worksIn, type LeftOut } from '../../../shared/leftOut.ts';
import { area } from '../../../shared/masks/mask.ts';
import type { Task } from '../../../shared/models.ts';
import { LABEL_KINDS, type Provenance } from '../../../shared/provenance.ts';
import { DISEASE_KEYS } from '../../../shared/screening/eye.ts';
import { withPartners } from '../../../shared/screening/macula.ts';
import { diseaseChances } from '../learning/questions.ts';
import { noCases, type Cases, type Scorecard } from '../learning/scorecard.ts';
import { flagLevels } from '../networks/heads.ts';
import { hasSeen, type ModelSet } from '../networks/modelSet.ts';
import { factsOf } from '../project/facts.ts';
import { finalLandmark, LANDMARKS, landmarksOf, standingLandmarks } from '../project/landmarks.ts';
import { decidedMasks, layerHeads } from '../project/layers.ts';
import { loadMap } from '../project/observations.ts';
import { layerTableOf } from '../project/ownLayers.ts';
import { hashesOf } from '../project/photoAliases.ts';
import { allPhotos, type PhotoRecord } from '../project/photos.ts';
import { predictionOf, type Prediction } from '../project/predictions.ts';
import { provenanceNow } from '../project/provenance.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';
import { patientKeyOf } from '../screening/patientKey.ts';
import { decidedDiseases, decidedGrade } from '../screening/photoLabel.ts';
import { diseasesToLearn, gradeToLearn } from '../screening/trainingLabels.ts';
import { analyseProject } from './analyseProject.ts';
import { photoFeatures } from './photoFeatures.ts';
import type { JobContext } from './job.ts';
import { passedOverWork, unusedWork } from './leftOutWork.ts';
import { countAgainst } from './maskCounts.ts';

export interface Evaluation {
  model: string;
  /** Labelled photos that could not be analysed, and so are in no score. */
  notAnalysed: number;
  /** `judged` holds the ids of the photos whose grade or other diseases the group scores. */
  groups: (Scorecard & { group: Group; judged: number[] })[];
  leftOut: LeftOut[];
  provenance: Provenance;
}

/** One photo, and where its cases go. */
interface Subject {
  photo: PhotoRecord;
  patient: string;
  casesFor: (tasks: Task[], assisted: boolean) => Cases;
}

function needsAnalysis({ project: { db } }: JobContext, { id }: PhotoRecord): boolean {
  return (
    decidedGrade(db, id).inForce !== null ||
    layerHeads(db, id).some(({ approved }) => approved) ||
    landmarksOf(db, id).length > 0 ||
    'good_quality' in factsOf(db, id)
  );
}

async function addMasks(
  context: JobContext,
  { photo, patient, casesFor }: Subject,
  { id, findings }: Prediction,
  { cards }: ModelSet,
): Promise<void> {
  const { db } = context.project;
  const truth = decidedMasks(db, photo);
  const entries = new Map<Cases, Cases['masks'][number]>();
  for (const [layer, traits] of Object.entries(layerTableOf(db))) {
    const known = truth[layer];
    if (!known.mask || !cards[traits.network]?.classes.includes(layer)) continue;
    const cases = casesFor([traits.network], beganFromProposal(known));
    const entry = entries.get(cases) ?? { patient, counts: {} };
    const map = showsRetina(findings) ? loadMap(db, id, layer) : null;
    entry.counts[layer] = await countAgainst(context, photo, traits, known.mask, map);
    entries.set(cases, entry);
  }
  for (const [cases, entry] of entries) cases.masks.push(entry);

  const retina = showsRetina(findings) ? findings : null;
  const outlined = truth.OD.mask && 2 * Math.sqrt(area(truth.OD.mask) / Math.PI);
  const diameter = outlined || retina?.disc?.diameter;
  const marks = landmarksOf(db, photo.id);
  for (const kind of LANDMARKS) {
    const marked = finalLandmark(marks, kind);
    const placed = retina?.[kind];
    if (!marked) continue;
    const imported = marks.some(({ point, author }) => point === marked && author === IMPORTED);
    const error = placed && diameter ? distance(placed, marked) / diameter : null;
    casesFor(kind === 'disc' ? ['field', 'disc'] : ['field'], !imported).landmarks.push({
      patient,
      kind,
      error,
    });
  }
}

function addReads(
  { project: { db } }: JobContext,
  { photo, patient, casesFor }: Subject,
  prediction: Prediction,
): void {
  const { id: visitId, fields, signatures } = getVisit(db, visitIdOf(db, photo.id));
  // The visit's own predictions are by the models in use, which may not be the models being evaluated.
  const paired = withPartners(
    fields.map((field) => ({ ...field, prediction: predictionOf(db, field.id, prediction.model) })),
  );
  const { findings } = paired.find(({ id }) => id === photo.id)?.prediction ?? prediction;
  const eye = fields.find(({ id }) => id === photo.id)?.statedEye;
  const read = decidedGrade(db, photo.id).inForce;
  if (read && read.verdict !== 'ungradable') {
    const truth = { grade: read.verdict, edemaRisk: read.edemaRisk };
    casesFor(['grade', 'grader', 'lesions'], read.modelVisible).grades.push({
      patient,
      truth,
      findings,
      eye: eye ? `${visitId} ${eye}` : undefined,
    });
  }
  const good = factsOf(db, photo.id).good_quality;
  if (good !== undefined)
    casesFor(['field'], false).quality.push({
      patient,
      truth: good,
      chance: showsRetina(findings) ? findings.quality : 0,
    });

  // A signed eye counts as assisted, since signing confirms an eye that the model may have suggested.
  if (eye) casesFor(['field'], signatures.length > 0).eyes.push({ patient, truth: eye, findings });
}

/** Returns false if the photo has such labels but cannot be scored. */
async function addDiseases(
  context: JobContext,
  { photo, patient, casesFor }: Subject,
  models: ModelSet,
): Promise<boolean> {
  const label = decidedDiseases(context.project.db, photo.id).inForce;
  if (!label) return true;
  const features = await photoFeatures(context, models, photo);
  if (!features) return false;
  const head = models.heads.diseases;
  const chances = diseaseChances(head, features);
  DISEASE_KEYS.forEach((disease, i) => {
    const truth = label.present[i];
    const chance = chances[i];
    if (truth === null) return;
    const flagged = chance >= flagLevels(head)[disease];
    casesFor(['diseases', 'grader'], label.modelVisible).diseases.push({
      patient,
      disease,
      truth,
      chance,
      flagged,
    });
  });
  return true;
}

function notInForce({ project: { db } }: JobContext, photo: PhotoRecord): LeftOut[] {
  const { id } = photo;
  const heads = layerHeads(db, id);
  const marks = landmarksOf(db, id);
  return [
    ...passedOverWork(id, 'grade', gradeToLearn(db, photo)),
    ...passedOverWork(id, 'diseases', diseasesToLearn(db, photo)),
    ...Object.keys(layerTableOf(db)).flatMap((layer) =>
      passedOverWork(id, layer, maskDecision(heads, layer)),
    ),
    ...LANDMARKS.flatMap((work) =>
      standingLandmarks(marks, work)
        .slice(0, -1)
        .map(({ author }): LeftOut => ({ photoId: id, work, author, reason: 'markedAgain' })),
    ),
  ];
}

/** Analyses the labelled photos that these models have not, and scores the models on all of them. */
export async function evaluateProject(context: JobContext, models: ModelSet): Promise<Evaluation> {
  const { db } = context.project;
  const provenance = provenanceNow(db, models, LABEL_KINDS);
  const photos = allPhotos(db);
  const only = new Set(photos.filter((photo) => needsAnalysis(context, photo)).map(({ id }) => id));
  await analyseProject(context, { models, only });

  const seen = hasSeen(models);
  const table = layerTableOf(db);
  const tallies = new Map<Group, { cases: Cases; judged: Set<number> }>();
  const leftOut: LeftOut[] = [];
  let notAnalysed = 0;
  for (const [done, photo] of photos.entries()) {
    context.onProgress?.(done, photos.length);
    const subject: Subject = {
      photo,
      patient: patientKeyOf(db, photo),
      casesFor(tasks, assisted) {
        const group = hashesOf(db, photo).some((hash) => seen(hash, tasks))
          ? 'trained_on'
          : assisted
            ? 'assisted'
            : 'independent';
        const tally = tallies.get(group) ?? { cases: noCases(), judged: new Set<number>() };
        tallies.set(group, tally);
        if (tasks.includes('grader')) tally.judged.add(photo.id);
        return tally.cases;
      },
    };
    const prediction = predictionOf(db, photo.id, models.version);
    if (prediction) {
      await addMasks(context, subject, prediction, models);
      addReads(context, subject, prediction);
    }
    const diseasesScored = await addDiseases(context, subject, models);
    const restScored = prediction !== null || !only.has(photo.id);
    if (!diseasesScored || !restScored) notAnalysed++;
    const unscored = worksIn(table).filter((work) => !(work === 'diseases' ? diseasesScored : restScored));
    leftOut.push(...notInForce(context, photo), ...unusedWork(db, [photo], unscored, 'unreadable'));
  }
  const groups: Evaluation['groups'] = [];
  for (const group of GROUPS) {
    const tally = tallies.get(group);
    if (tally)
      groups.push({
        group,
        judged: [...tally.judged],
        ...(await context.worker.run('scorecard', tally.cases, table)),
      });
  }
  context.onProgress?.(photos.length, photos.length);
  return { model: models.version, notAnalysed, groups, leftOut, provenance };
}
