// Keeps what the lists are ordered and filtered by. The rules stay in TypeScript, and only their results are stored.
import type { Database } from 'better-sqlite3';
import { risk } from '../../../shared/grading.ts';
import { personKey } from '../../../shared/people.ts';
import { DEFAULT_OUTCOMES } from '../../../shared/screening/outcome.ts';
import { nameHints } from '../../../shared/screening/nameHints.ts';
import { displayName } from '../formats/capture.ts';
import { getVisit, hasPhotos, type Visit } from '../project/visits.ts';
import { decidedGrade } from './photoLabel.ts';
import { referralOf } from './referrals.ts';
import { riskOf, warningsOf } from './views.ts';

/** Patient 9 comes before patient 10. */
const naturalOrder = (identifier: string): string =>
  identifier.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(24, '0'));

export const searchable = (text: string): string => text.normalize().toLowerCase();

function listVisit(db: Database, visit: Visit): void {
  const { id, patient, date, fields, standing } = visit;
  const words = [
    patient?.identifier,
    displayName(patient?.name ?? null),
    date,
    ...fields.map(({ name }) => name),
  ];
  // Whether a visit is referred does not depend on the table's wording or days.
  const referral = referralOf(visit, DEFAULT_OUTCOMES);
  db.prepare('INSERT INTO visit_listing VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)').run(
    id,
    standing.status,
    JSON.stringify(standing.final ? [] : standing.round.map(({ grader }) => personKey(grader))),
    riskOf(visit),
    Number(referral !== null),
    Number(patient === null || warningsOf(visit).length > 0),
    naturalOrder(patient?.identifier ?? ''),
    date ?? '',
    searchable(words.join(' ')),
  );
}

function listPhotos(db: Database, visit: Visit): void {
  const { fields, confirmed, signatures } = visit;
  for (const { id, name, takenAt, eye, prediction } of fields) {
    const hinted = takenAt !== null || nameHints(name).patient !== null;
    db.prepare('DELETE FROM photo_listing WHERE id = ?').run(id);
    db.prepare('INSERT INTO photo_listing VALUES (?, ?, ?, ?, ?, ?)').run(
      id,
      risk(prediction?.findings ?? null),
      Number(decidedGrade(db, id, visit).state !== 'none'),
      prediction?.model ?? '',
      eye,
      Number(hinted && !confirmed && signatures.length === 0),
    );
  }
}

/** Every reader of a listing calls this first. Long jobs call it as they go, so that no reader finds much to do. */
export function updateListings(db: Database): void {
  const stale = db.prepare<[], number>('SELECT visit_id FROM stale_visit').pluck().all();
  if (stale.length === 0) return;
  db.transaction(() => {
    for (const id of stale) {
      db.prepare('DELETE FROM visit_listing WHERE id = ?').run(id);
      if (!hasPhotos(db, id)) continue;
      const visit = getVisit(db, id);
      listVisit(db, visit);
      listPhotos(db, visit);
    }
    db.exec('DELETE FROM stale_visit');
  })();
}
