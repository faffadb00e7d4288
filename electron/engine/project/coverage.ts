import type { Database } from 'better-sqlite3';
import { COVERAGE_GRID } from '../../../shared/annotation/coverage.ts';
import { EMPTY, union, type Mask } from '../../../shared/masks/mask.ts';
import { packMask, unpackMask } from './maskBlobs.ts';

export function cellsSeen(db: Database, photoId: number, annotator: string): Mask {
  const blob = db
    .prepare<[number, string], Buffer>('SELECT cells FROM coverage WHERE photo_id = ? AND annotator = ?')
    .pluck()
    .get(photoId, annotator);
  return blob ? unpackMask(blob, COVERAGE_GRID) : EMPTY;
}

export function addCellsSeen(db: Database, photoId: number, annotator: string, cells: Mask): void {
  const all = union(cellsSeen(db, photoId, annotator), cells);
  db.prepare('INSERT OR REPLACE INTO coverage VALUES (?, ?, ?)').run(photoId, annotator, packMask(all));
}
