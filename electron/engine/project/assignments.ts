// Who is to draw which photo, and what reviewers have sent back to them.
import type { Database } from 'better-sqlite3';
import type { Comment } from '../../../shared/annotation/study.ts';
import { personKey } from '../../../shared/people.ts';

export function assigneesOf(db: Database, photoId: number): string[] {
  return db
    .prepare<[number], string>('SELECT annotator FROM assignment WHERE photo_id = ? ORDER BY rowid')
    .pluck()
    .all(photoId);
}

export function photosAssignedTo(db: Database, annotator: string): number[] {
  return db
    .prepare<[string], number>('SELECT photo_id FROM assignment WHERE person_key = ? ORDER BY photo_id')
    .pluck()
    .all(personKey(annotator));
}

export const hasAssignment = (db: Database, annotator: string): boolean =>
  db.prepare('SELECT 1 FROM assignment WHERE person_key = ?').get(personKey(annotator)) !== undefined;

export function assignedPeople(db: Database): string[] {
  return db
    .prepare<[], string>('SELECT min(annotator) FROM assignment GROUP BY person_key ORDER BY person_key')
    .pluck()
    .all();
}

export function assign(db: Database, photoId: number, annotator: string): void {
  db.prepare('INSERT OR IGNORE INTO assignment VALUES (?, ?, ?)').run(
    photoId,
    personKey(annotator),
    annotator,
  );
}

export function unassign(db: Database, photoId: number, annotator: string): void {
  db.prepare('DELETE FROM assignment WHERE photo_id = ? AND person_key = ?').run(
    photoId,
    personKey(annotator),
  );
}

/** Oldest first. */
export function commentsOf(db: Database, photoId: number): Comment[] {
  return db
    .prepare<[number], Omit<Comment, 'point' | 'done'> & Record<'x' | 'y' | 'done', number>>(
      'SELECT uid, recipient AS "to", author, made_at AS madeAt, x, y, text, done FROM comment WHERE photo_id = ? ORDER BY made_at',
    )
    .all(photoId)
    .map(({ x, y, done, ...comment }) => ({ ...comment, point: { x, y }, done: done === 1 }));
}

/** One that is known already can only become done, so an old work package cannot reopen it. */
export function saveComment(db: Database, photoId: number, { point, done, ...comment }: Comment): void {
  db.prepare(
    `INSERT INTO comment VALUES (:uid, :photoId, :to, :author, :madeAt, :x, :y, :text, :done)
     ON CONFLICT DO UPDATE SET done = max(done, excluded.done)`,
  ).run({ ...comment, ...point, photoId, done: Number(done) });
}

export const hasOthersLayers = (db: Database, annotator: string): boolean =>
  db.prepare('SELECT 1 FROM mask_layer WHERE person_key(annotator) != ?').get(personKey(annotator)) !==
  undefined;

/** The times of one person's edits to a photo. */
export function editTimes(db: Database, photoId: number, annotator: string): string[] {
  return db
    .prepare<[number, string], string>(
      `SELECT made_at FROM mask_revision JOIN mask_layer ON id = layer_id
       WHERE photo_id = ? AND role = 'annotator' AND person_key(annotator) = ? AND action NOT LIKE 'Imported%'`,
    )
    .pluck()
    .all(photoId, personKey(annotator));
}

/** The photos on which `:person` has something left to do, of the layers in the JSON list `:layers`. The twin of `stageOf`. */
export const LEFT_TO_DO = `
  SELECT photo_id FROM assignment WHERE person_key = :person AND (
    EXISTS (SELECT 1 FROM comment WHERE comment.photo_id = assignment.photo_id AND NOT done AND person_key(recipient) = :person)
    OR json_array_length(:layers) > (
      SELECT count(DISTINCT layer) FROM mask_layer
      WHERE mask_layer.photo_id = assignment.photo_id AND role = 'annotator' AND person_key(annotator) = :person
        AND layer IN (SELECT value FROM json_each(:layers))
        AND (SELECT approved FROM mask_revision WHERE layer_id = mask_layer.id ORDER BY number DESC LIMIT 1)))`;
