import type { Database } from 'better-sqlite3';
import { COVERAGE_GRID } from '../../../shared/annotation/coverage.ts';
import { union, unionAll, type Mask } from '../../../shared/masks/mask.ts';
import { samePerson } from '../../../shared/people.ts';
import { packMask, unpackMask } from './maskBlobs.ts';

export function cellsSeen(db: Database, photoId: number, annotator: string): Mask {
  const rows = db
    .prepare<[number], { annotator: string; cells: Buffer }>(
      'SELECT annotator, cells FROM coverage WHERE photo_id = ?',
    )
    .all(photoId)
    .filter((row) => samePerson(annotator, row.annotator));
  return unionAll(rows.map(({ cells }) => unpackMask(cells, COVERAGE_GRID)));
}

export function addCellsSeen(db: Database, photoId: number, annotator: string, cells: Mask): void {
  const all = union(cellsSeen(db, photoId, annotator), cells);
  db.prepare('INSERT OR REPLACE INTO coverage VALUES (?, ?, ?)').run(photoId, annotator, packMask(all));
}
