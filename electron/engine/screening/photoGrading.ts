// Grades that people give to single photos.
import type { Database } from 'better-sqlite3';
import { gradeOpinions, type GradeOpinion } from '../../../shared/decisions/grades.ts';
import { samePerson } from '../../../shared/people.ts';
import type { Read } from '../../../shared/reads.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import { policyOf } from '../project/policy.ts';
import { addRead, readsOf } from '../project/reads.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';
import { hasSeenModel } from './modelVisibility.ts';
import { inVisit } from './photoLabel.ts';

function opinionsOn(db: Database, photoId: number): GradeOpinion[] {
  return gradeOpinions(readsOf(db, photoId), inVisit(getVisit(db, visitIdOf(db, photoId)), photoId)).opinions;
}

/** A null verdict takes the grader's own grade back. */
export function gradePhoto(
  db: Database,
  photoId: number,
  read: Pick<Read, 'grader' | 'verdict' | 'modelVisible'>,
): void {
  const opinions = opinionsOn(db, photoId);
  const policy = policyOf(db);
  // Where the project hides the model, the page cannot know that a signature has revealed it.
  const revealed =
    policy.gradeThenReveal && hasSeenModel(getVisit(db, visitIdOf(db, photoId)), policy, read.grader);
  const modelVisible = read.modelVisible || revealed;
  const imports = opinions.filter(({ kind }) => kind === 'import').map(({ id }) => id);
  const overturnsOwnRuling = opinions.some(
    ({ kind, author, verdict }) =>
      kind === 'ruling' && samePerson(author, read.grader) && verdict !== read.verdict,
  );
  db.transaction(() => {
    if (overturnsOwnRuling)
      addRead(db, photoId, { ...read, stage: 'arbitration', verdict: null, edemaRisk: null });
    addRead(db, photoId, { ...read, modelVisible, stage: 'first', edemaRisk: null, basis: imports });
  })();
}

/** Makes the grader's own grade final over the others that they have seen. It changes no signature and no report. */
export function settleGrade(db: Database, photoId: number, grader: string, seen: readonly string[]): void {
  const opinions = opinionsOn(db, photoId);
  const own = opinions.find(
    ({ kind, signed, author }) => kind === 'person' && !signed && samePerson(author, grader),
  );
  if (!own) throw new Problem('Give your own grade first.');
  // The grader's own ruling is excluded, so that a repeated click is not taken for someone else's change.
  const others = opinions.filter(({ kind, author }) => kind !== 'ruling' || !samePerson(author, grader));
  if (others.some(({ id }) => !seen.includes(id)))
    throw new Problem('The grades of this photo have just changed. Look at them again.');
  const { verdict, edemaRisk, modelVisible } = own;
  const basis = opinions.map(({ id }) => id);
  db.transaction(() => {
    addRead(db, photoId, { grader, stage: 'arbitration', verdict, edemaRisk, modelVisible, basis });
    audit(db, grader, { code: 'gradeSettled' }, visitIdOf(db, photoId));
  })();
}
