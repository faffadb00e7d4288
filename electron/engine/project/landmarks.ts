import type { Database } from 'better-sqlite3';
import type { Point } from '../../../shared/geometry.ts';
import { samePerson } from '../../../shared/people.ts';
import { timeAfter } from './clock.ts';

export const LANDMARKS = ['disc', 'fovea'] as const;

/** Where a person put the disc's centre or the fovea. A null point withdraws their earlier mark. */
export interface Landmark {
  kind: (typeof LANDMARKS)[number];
  author: string;
  madeAt: string;
  point: Point | null;
}

/** Oldest first. */
export function landmarksOf(db: Database, photoId: number): Landmark[] {
  return db
    .prepare<[number], Omit<Landmark, 'point'> & { x: number | null; y: number | null }>(
      'SELECT kind, author, made_at AS madeAt, x, y FROM landmark WHERE photo_id = ? ORDER BY made_at, id',
    )
    .all(photoId)
    .map(({ x, y, ...mark }) => ({ ...mark, point: x === null || y === null ? null : { x, y } }));
}

export function addLandmark(
  db: Database,
  photoId: number,
  mark: Omit<Landmark, 'madeAt'> & { madeAt?: string },
): void {
  const madeAt = mark.madeAt ?? timeAfter(landmarksOf(db, photoId).at(-1)?.madeAt);
  db.prepare('INSERT INTO landmark (photo_id, kind, author, made_at, x, y) VALUES (?, ?, ?, ?, ?, ?)').run(
    photoId,
    mark.kind,
    mark.author,
    madeAt,
    mark.point?.x,
    mark.point?.y,
  );
}

/** Each author's last mark, unless they took it back. Oldest first. */
export function standingLandmarks(
  marks: readonly Landmark[],
  kind: Landmark['kind'],
): (Landmark & { point: Point })[] {
  const ofKind = marks.filter((mark) => mark.kind === kind);
  return ofKind.filter(
    (mark): mark is Landmark & { point: Point } =>
      mark.point !== null && mark === ofKind.findLast(({ author }) => samePerson(author, mark.author)),
  );
}

export function finalLandmark(marks: readonly Landmark[], kind: Landmark['kind']): Point | null {
  return standingLandmarks(marks, kind).at(-1)?.point ?? null;
}
