import type { Database } from 'better-sqlite3';
import type { Part } from '../learning/split.ts';

export function learningParts(db: Database): Map<number, Part> {
  return new Map(db.prepare<[], [number, Part]>('SELECT photo_id, part FROM learning_part').raw().all());
}

/** Records each photo as training or held-out. A photo that is already assigned keeps its part. */
export function keepParts(db: Database, photos: readonly { id: number }[], part: Part): void {
  const insert = db.prepare('INSERT INTO learning_part VALUES (?, ?) ON CONFLICT DO NOTHING');
  db.transaction(() => {
    for (const { id } of photos) insert.run(id, part);
  })();
}
