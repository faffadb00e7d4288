// What has been measured of each mask. It holds nothing of its own, and is worked out again where it is missing.
import type { Database } from 'better-sqlite3';
import type { Shapes } from '../../../shared/measurements/photo.ts';
import { shapesSchema } from '../formats/analysisSchemas.ts';

/** By a key that changes with the mask. */
export function storedShapes(db: Database, photoId: number): Map<string, Shapes> {
  const rows = db
    .prepare<[number], { mask: string; json: string }>(
      'SELECT mask, json FROM measured_shapes WHERE photo_id = ?',
    )
    .all(photoId);
  return new Map(rows.map(({ mask, json }) => [mask, shapesSchema.parse(JSON.parse(json))]));
}

/** Replaces all that the photo had. */
export function storeShapes(db: Database, photoId: number, shapes: Map<string, Shapes>): void {
  db.transaction(() => {
    db.prepare('DELETE FROM measured_shapes WHERE photo_id = ?').run(photoId);
    for (const [mask, each] of shapes)
      db.prepare('INSERT INTO measured_shapes SELECT id, ?, ? FROM photo WHERE id = ?').run(
        mask,
        JSON.stringify(each),
        photoId,
      );
  })();
}
