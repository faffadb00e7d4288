import { isDeepStrictEqual } from 'node:util';
import type { FoundFile } from '../../formats/folders.ts';
import type { Labels } from '../../formats/labels.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { addLandmark, LANDMARKS, landmarksOf } from '../../project/landmarks.ts';
import { getPhoto, placePhoto } from '../../project/photos.ts';
import { addRead, readsOf } from '../../project/reads.ts';
import { IMPORTED } from '../../../../shared/people.ts';
import type { Intake } from './intake.ts';
import { addBooking } from '../../project/patients.ts';
import { policyOf } from '../../project/policy.ts';
import { getVisit, visitIdOf } from '../../project/visits.ts';
import { identify, setEye } from '../../screening/regroup.ts';
import { FACTS } from '../../../../shared/columns.ts';
import { addFacts } from '../../project/facts.ts';

interface Claim {
  file: FoundFile;
  line: number;
  id: number;
  labels: Labels;
}

function contradict(a: Labels, b: Labels): boolean {
  const differ = (x: unknown, y: unknown): boolean =>
    x !== undefined && y !== undefined && !isDeepStrictEqual(x, y);
  return (
    (['grade', 'split', 'patient', 'date', 'eye', ...LANDMARKS] as const).some((key) =>
      differ(a[key], b[key]),
    ) || FACTS.some((fact) => differ(a.facts?.[fact], b.facts?.[fact]))
  );
}

/** Returns whether the project learnt anything. */
function apply({ project: { db } }: Intake, { id, labels }: Claim): boolean {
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

  const statedEye = getVisit(db, visitIdOf(db, id)).fields.find((field) => field.id === id)?.statedEye;
  if (labels.eye && statedEye && labels.eye !== statedEye)
    throw new Problem(`The photo is already said to be of the ${statedEye} eye.`);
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
  return newFacts || newMarks.length > 0 || Boolean(newGrade) || newSplit || newPatient || newEye;
}

/** All the tables together, so that two which disagree about a photo are both left out. */
export async function importLabels(intake: Intake, tables: readonly FoundFile[]): Promise<void> {
  const claims: Claim[] = [];
  const { db } = intake.project;
  for (const file of tables) {
    const rows = await intake.worker.run('readLabels', file.path, policyOf(db).columns).catch(keepProblem);
    intake.signal?.throwIfAborted();
    if (rows instanceof Problem) {
      intake.refuse(file, rows.message);
      continue;
    }
    db.transaction(() => {
      for (const row of rows) {
        try {
          if ('problem' in row) throw new Problem(row.problem);
          const { line, photo, labels } = row;
          const id = photo === null ? null : intake.index.find([photo], file.path);
          if (id instanceof Problem) throw id;
          if (id !== null) claims.push({ file, line, id, labels });
          else if (
            labels.patient &&
            addBooking(db, { ...labels.patient, date: labels.date ?? null, time: labels.time ?? null })
          )
            intake.summary.labels++;
        } catch (error) {
          intake.refuse(file, keepProblem(error).message, row.line);
        }
      }
    })();
  }

  const byPhoto = Map.groupBy(claims, ({ id }) => id);
  db.transaction(() => {
    for (const claim of claims) {
      try {
        const rival = byPhoto.get(claim.id)?.find(({ labels }) => contradict(labels, claim.labels));
        if (rival)
          throw new Problem(`Line ${rival.line} of ${rival.file.name} says otherwise about the same photo.`);
        if (apply(intake, claim)) intake.summary.labels++;
      } catch (error) {
        intake.refuse(claim.file, keepProblem(error).message, claim.line);
      }
    }
  })();
}
