// What a grader has entered and not signed. It is kept in the project, where a reload finds it and an erasure reaches it.
import type { Database } from 'better-sqlite3';
import { personKey } from '../../../shared/people.ts';
import type { UnsignedRead } from '../../../shared/screening/unsigned.ts';
import { visitReadSchema } from './visitReadSchema.ts';
import type { Visit } from './visits.ts';

/** Only under the status that it was begun in, so that it never turns into an amendment of what another has signed. */
export function unsignedRead(db: Database, { id, standing }: Visit, grader: string): UnsignedRead | null {
  const row = db
    .prepare<[number, string, string], Record<'read' | 'fields', string>>(
      'SELECT read, fields FROM unsigned_read WHERE visit_id = ? AND grader = ? AND status = ?',
    )
    .get(id, personKey(grader), standing.status);
  return row ? { ...row, read: visitReadSchema.parse(JSON.parse(row.read)) } : null;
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
    db.prepare('INSERT OR REPLACE INTO unsigned_read VALUES (?, ?, ?, ?, ?)').run(
      key,
      standing.status,
      JSON.stringify(unsigned.read),
      unsigned.fields,
    );
}

/** An amendment that was begun is of a read that no longer holds. */
export function dropUnsignedAmendments(db: Database, visitId: number): void {
  db.prepare("DELETE FROM unsigned_read WHERE visit_id = ? AND status = 'signed'").run(visitId);
}
