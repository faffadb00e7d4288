// What a grader has entered and not signed. It is kept in the project, where a reload finds it and an erasure reaches it.
import type { Database } from 'better-sqlite3';
import { personKey } from '../../../shared/people.ts';
import type { UnsignedRead } from '../../../shared/screening/unsigned.ts';
import { unsignedReadSchema } from './visitReadSchema.ts';
import type { Visit } from './visits.ts';

/** Returned only while the visit's status is unchanged, so that a draft never becomes an amendment of someone else's read. */
export function unsignedRead(db: Database, { id, standing }: Visit, grader: string): UnsignedRead | null {
  const json = db
    .prepare<[number, string, string], string>(
      'SELECT content FROM unsigned_read WHERE visit_id = ? AND grader = ? AND status = ?',
    )
    .pluck()
    .get(id, personKey(grader), standing.status);
  return json === undefined ? null : unsignedReadSchema.parse(JSON.parse(json));
}

/** Null discards it. */
export function keepUnsignedRead(
  db: Database,
  { id, standing }: Visit,
  grader: string,
  unsigned: UnsignedRead | null,
): void {
  const key = [id, personKey(grader)];
  if (unsigned === null) db.prepare('DELETE FROM unsigned_read WHERE visit_id = ? AND grader = ?').run(key);
  else
    db.prepare('INSERT OR REPLACE INTO unsigned_read VALUES (?, ?, ?, ?)').run(
      key,
      standing.status,
      JSON.stringify(unsigned),
    );
}

/** Discards draft amendments, for when the read that they amend is no longer in force. */
export function dropUnsignedAmendments(db: Database, visitId: number): void {
  db.prepare("DELETE FROM unsigned_read WHERE visit_id = ? AND status = 'signed'").run(visitId);
}
