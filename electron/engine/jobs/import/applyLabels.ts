import type { Database } from 'better-sqlite3';
import { isDeepStrictEqual } from 'node:util';
import { IMPORTED } from '../../../../shared/people.ts';
import type { Labels } from '../../formats/labelRow.ts';
import { Problem } from '../../problem.ts';
import { addFacts } from '../../project/facts.ts';
import { addLandmark, LANDMARKS, landmarksOf } from '../../project/landmarks.ts';
import { saveOrigin } from '../../project/photoOrigins.ts';
import { getPhoto, placePhoto } from '../../project/photos.ts';
import { addRead, readsOf } from '../../project/reads.ts';
import { fieldOf } from '../../project/visits.ts';
import { setEye } from '../../project/placements.ts';
import { identify } from '../../screening/regroup.ts';

/** Returns whether any label was new to the project. */
export function applyLabels(db: Database, id: number, labels: Labels): boolean {
  const photo = getPhoto(db, id);
  const { grade, split } = labels;
  if (split && photo.split && split !== photo.split)
    throw new Problem(`The photo is already in the ${photo.split} split.`);
  const marks = LANDMARKS.flatMap((kind) =>
    labels[kind] ? [{ kind, point: labels[kind], author: IMPORTED }] : [],
  );
  if (marks.some(({ point: { x, y } }) => x < 0 || y < 0 || x > photo.width || y > photo.height)) {
    throw new Problem(`The position lies outside the photo, which is ${photo.width} × ${photo.height}.`);
  }

  const statedEye = fieldOf(db, id)?.statedEye;
  if (labels.eye && statedEye && labels.eye !== statedEye)
    throw new Problem(
      `The photo is already said to be of the ${statedEye} eye. If that is wrong, change it under Intake.`,
    );
  const newPatient =
    labels.patient !== undefined && identify(db, id, labels.patient, labels.date ?? null, IMPORTED);
  const newEye = labels.eye !== undefined && !statedEye;
  if (newEye) setEye(db, id, labels.eye ?? null);

  const had = landmarksOf(db, id).filter(({ author }) => author === IMPORTED);
  const newMarks = marks.filter(
    ({ kind, point }) => !isDeepStrictEqual(had.findLast((mark) => mark.kind === kind)?.point, point),
  );
  for (const mark of newMarks) addLandmark(db, id, mark);
  const last = readsOf(db, id).findLast(({ stage }) => stage === 'imported');
  const newGrade = grade && (last?.verdict !== grade.verdict || last.edemaRisk !== grade.edemaRisk);
  if (newGrade) addRead(db, id, { ...grade, grader: IMPORTED, stage: 'imported', modelVisible: false });
  const newSplit = split !== undefined && photo.split === null;
  if (newSplit) placePhoto(db, id, { collection: null, split });
  const newFacts = addFacts(db, id, labels.facts ?? {});
  const newOrigin = saveOrigin(db, id, labels);
  return (
    newOrigin || newFacts || newMarks.length > 0 || Boolean(newGrade) || newSplit || newPatient || newEye
  );
}
