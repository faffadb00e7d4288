// Which photos are for training, validation and testing. A patient's photos, and copies of one photo, always move together.
import type { Database } from 'better-sqlite3';
import { hash } from 'node:crypto';
import type { Split } from '../formats/datasets/place.ts';
import { tiedGroups } from '../learning/split.ts';
import { allPhotos, copyPairs, saveSplit, type PhotoRecord } from '../project/photos.ts';
import { patientKeyOf } from '../screening/patientKey.ts';

/** Each photo with what ties it to others: its patient, and any copies of it. */
export function withTies(db: Database): (PhotoRecord & { ties: string[] })[] {
  const copies = Map.groupBy(
    copyPairs(db).flatMap((pair) => pair.map((id) => ({ id, tie: `copy ${pair.join()}` }))),
    ({ id }) => id,
  );
  return allPhotos(db).map((photo) => ({
    ...photo,
    ties: [patientKeyOf(db, photo), ...(copies.get(photo.id) ?? []).map(({ tie }) => tie)],
  }));
}

const patientsIn = (db: Database): PhotoRecord[][] => tiedGroups(withTies(db));

function move(db: Database, moves: [PhotoRecord[], Split | null][]): number {
  const changed = moves.flatMap(([photos, split]) =>
    photos.filter((photo) => photo.split !== split).map(({ id }) => ({ id, split })),
  );
  db.transaction(() => {
    for (const { id, split } of changed) saveSplit(db, id, split);
  })();
  return changed.length;
}

/** Returns how many photos have moved. */
export function setSplit(db: Database, photoIds: readonly number[], split: Split | null): number {
  const chosen = new Set(photoIds);
  return move(
    db,
    patientsIn(db)
      .filter((photos) => photos.some(({ id }) => chosen.has(id)))
      .map((photos) => [photos, split]),
  );
}

/** Places the photos that have no split: with the rest of their patient's, or else by lot, to come near these shares of the project. */
export function drawSplits(db: Database, percent: { validation: number; test: number }): number {
  const lotOf = ([first]: PhotoRecord[]): string => hash('sha256', first.hash);
  const patients = patientsIn(db).map((photos) => ({
    photos,
    lot: lotOf(photos),
    had: photos.find(({ split }) => split)?.split,
  }));
  const total = patients.reduce((sum, { photos }) => sum + photos.length, 0);
  const room = {
    test: (total * percent.test) / 100,
    validation: (total * percent.validation) / 100,
    train: Infinity,
  };
  const moves = patients
    .sort((a, b) => Number(!a.had) - Number(!b.had) || (a.lot < b.lot ? -1 : 1))
    .map(({ photos, had }): [PhotoRecord[], Split] => {
      const split =
        had ?? (['test', 'validation'] as const).find((each) => room[each] >= photos.length / 2) ?? 'train';
      room[split] -= photos.length;
      return [photos.filter((photo) => photo.split === null), split];
    });
  return move(db, moves);
}

export interface SplitCounts {
  photos: Record<Split | 'none', number>;
  /** One photo of each patient whose photos are in several splits, as an import can leave them. */
  divided: number[];
}

export function countSplits(db: Database): SplitCounts {
  const photos = { train: 0, validation: 0, test: 0, none: 0 };
  const patients = patientsIn(db);
  for (const { split } of patients.flat()) photos[split ?? 'none']++;
  const divided = patients.filter((theirs) => new Set(theirs.flatMap(({ split }) => split ?? [])).size > 1);
  return { photos, divided: divided.map(([{ id }]) => id) };
}
