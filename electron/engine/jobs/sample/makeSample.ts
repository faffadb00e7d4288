// Fills an empty project with a simulated day: two unread visits, an arbitration, a referral and a consensus.
import type { Database } from 'better-sqlite3';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CONSENSUS, type Owner } from '../../../../shared/annotation/layerHead.ts';
import { basisFor } from '../../../../shared/decisions/masks.ts';
import type { LesionClass } from '../../../../shared/layers.ts';
import { unionAll } from '../../../../shared/masks/mask.ts';
import { ellipse } from '../../../../shared/masks/shapes.ts';
import { unremarkableEye, type Feature } from '../../../../shared/screening/eye.ts';
import { appendRevisions, layerHeads } from '../../project/layers.ts';
import { allPhotos } from '../../project/photos.ts';
import { policyOf, savePolicy } from '../../project/policy.ts';
import { getVisit, visitIdOf } from '../../project/visits.ts';
import { sign, versionOf } from '../../screening/signing.ts';
import { importFiles } from '../import/importFiles.ts';
import type { JobContext } from '../job.ts';
import { lesionsOf, photoNameOf, SIDE, type SamplePatient } from './patients.ts';

const GRADERS = ['Simulated grader A', 'Simulated grader B'];
const ANNOTATORS = ['Simulated annotator A', 'Simulated annotator B'];

/** The first and the second read of each visit that has been read: the features of the right eye, and of the left. */
const MODERATE: Feature[] = ['microaneurysm', 'haemorrhage', 'cottonWool'];
const SEVERE: Feature[] = [...MODERATE, 'exudate', 'exudateNearFovea', 'haemorrhagesAllRound'];
const READS: [SamplePatient, Feature[][][]][] = [
  [
    'SIM-3',
    [
      [['microaneurysm'], MODERATE],
      [['microaneurysm'], ['microaneurysm']],
    ],
  ],
  [
    'SIM-4',
    [
      [MODERATE, SEVERE],
      [MODERATE, SEVERE],
    ],
  ],
];

/** Undefined if the patient has been erased meanwhile. */
const leftPhotoOf = (db: Database, patient: SamplePatient): number | undefined =>
  allPhotos(db).find(({ name }) => name.endsWith(photoNameOf(patient, 'left')))?.id;

function signVisits(db: Database): void {
  for (const [patient, reads] of READS) {
    const photoId = leftPhotoOf(db, patient);
    if (photoId === undefined) continue;
    const id = visitIdOf(db, photoId);
    if (getVisit(db, id).signatures.length > 0) continue;
    for (const [i, features] of reads.entries()) {
      const [right, left] = features.map((ticked) => ({ ...unremarkableEye(true), features: ticked }));
      const read = { eyes: { right, left }, otherReferral: '', note: 'Simulated: the lesions are painted.' };
      const version = versionOf(getVisit(db, id), policyOf(db));
      sign(db, { visitId: id, version, read }, { name: GRADERS[i], role: null });
    }
  }
}

function annotate(db: Database): void {
  const photoId = leftPhotoOf(db, 'SIM-3');
  if (photoId === undefined || layerHeads(db, photoId).length > 0) return;
  const approve = (layer: LesionClass, owner: Owner, author: string, missed: number): void => {
    const marked = lesionsOf('SIM-3', 'left')
      .filter(({ kind }) => kind === layer)
      .slice(missed);
    const mask = unionAll(marked.map(({ box }) => ellipse(box, { width: SIDE, height: SIDE })));
    const basis = basisFor({ layer, ...owner }, layerHeads(db, photoId));
    const note = { uid: crypto.randomUUID(), author, madeAt: new Date().toISOString(), action: 'Simulated' };
    appendRevisions(db, photoId, { layer, ...owner, origin: 'blank' }, [
      { ...note, mask, touched: mask, threshold: null, approved: true, basis },
    ]);
  };
  // The second annotator misses some lesions. The haemorrhages have been settled, and the microaneurysms are left to the user.
  for (const layer of ['MA', 'HE'] as const)
    for (const [i, annotator] of ANNOTATORS.entries())
      approve(layer, { role: 'annotator', annotator }, annotator, 2 * i);
  approve('HE', { role: 'consensus', annotator: CONSENSUS }, ANNOTATORS[0], 0);
}

/** Each step leaves alone what is there already, so that the job can resume. */
export async function makeSample(job: JobContext): Promise<void> {
  const { db, folder } = job.project;
  savePolicy(db, { ...policyOf(db), secondRead: true, normalsPercent: 0 });
  const photos = join(folder, 'cache', 'simulated');
  await job.worker.run('paintSamplePhotos', photos);
  await importFiles(job, [photos]);
  await rm(photos, { recursive: true });
  db.transaction(() => {
    signVisits(db);
    annotate(db);
  })();
}
