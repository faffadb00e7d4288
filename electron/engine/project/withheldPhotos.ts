// Photos in which a person has seen something that identifies the patient. No de-identified export takes them.
import type { Database } from 'better-sqlite3';

export const isWithheld = (db: Database, photoId: number): boolean =>
  db.prepare('SELECT 1 FROM photo WHERE id = ? AND withheld').get(photoId) !== undefined;

/** Applies to every photo with the same file content. */
export function setWithheld(db: Database, photoId: number, withheld: boolean): void {
  db.prepare('UPDATE photo SET withheld = ? WHERE hash = (SELECT hash FROM photo WHERE id = ?)').run(
    Number(withheld),
    photoId,
  );
}
