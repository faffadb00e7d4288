import type { Database } from 'better-sqlite3';
import { median } from 'd3-array';
import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import {
  handOut,
  secondsSpent,
  stageOf,
  type Overlap,
  type Stage,
} from '../../../shared/annotation/study.ts';
import {
  assign,
  assignedPeople,
  assigneesOf,
  commentsOf,
  editTimes,
  photosAssignedTo,
  unassign,
} from '../project/assignments.ts';
import { layerHeads } from '../project/layers.ts';
import type { PhotoRecord } from '../project/photos.ts';
import { designOf } from '../project/studyDesign.ts';

/** Returns how many assignments are new. Doing it again adds none. */
export function assignPhotos(
  db: Database,
  photos: readonly PhotoRecord[],
  annotators: readonly string[],
  overlap: Overlap,
): number {
  // By chance, but the same chance each time: an order of import can follow the disease.
  const lots = new Map(photos.map((photo) => [photo.id, hash('sha256', photo.hash)]));
  const ids = [...lots].sort(([, a], [, b]) => (a < b ? -1 : 1)).map(([id]) => id);
  const added = handOut(
    ids.map((id) => assigneesOf(db, id)),
    annotators,
    overlap,
  );
  db.transaction(() => {
    for (const [i, names] of added.entries()) for (const name of names) assign(db, ids[i], name);
  })();
  return added.flat().length;
}

/** Takes back a person's photos, or only those that they have not finished. Their work stays. */
export function withdrawPhotos(db: Database, annotator: string, which: 'all' | 'unfinished'): void {
  const { layers } = designOf(db);
  db.transaction(() => {
    for (const id of photosAssignedTo(db, annotator))
      if (
        which === 'all' ||
        stageOf(annotator, layerHeads(db, id), commentsOf(db, id), layers) !== 'finished'
      )
        unassign(db, id, annotator);
  })();
}

export interface Progress {
  annotator: string;
  /** How many photos are at each stage, and the first of them. */
  stages: Record<Stage, { count: number; first: number | null }>;
  /** The median for a finished photo that was drawn in Redfree. */
  seconds: number | null;
}

export async function progressOf(db: Database): Promise<Progress[]> {
  const { layers } = designOf(db);
  const all: Progress[] = [];
  for (const annotator of assignedPeople(db)) {
    const none = (): Progress['stages'][Stage] => ({ count: 0, first: null });
    const stages = { notBegun: none(), begun: none(), sentBack: none(), finished: none() };
    const times: number[] = [];
    for (const [i, id] of photosAssignedTo(db, annotator).entries()) {
      if (i % 100 === 99) await setImmediate();
      const stage = stageOf(annotator, layerHeads(db, id), commentsOf(db, id), layers);
      stages[stage] = { count: stages[stage].count + 1, first: stages[stage].first ?? id };
      if (stage === 'finished') times.push(secondsSpent(editTimes(db, id, annotator)));
    }
    all.push({ annotator, stages, seconds: median(times.filter((seconds) => seconds > 0)) ?? null });
  }
  return all;
}
