// All that people have done on a photo, as it leaves in a work package and as it is merged on its return.
import type { Database } from 'better-sqlite3';
import { isDeepStrictEqual } from 'node:util';
import type { LayerHead } from '../../../shared/annotation/layerHead.ts';
import type { Comment } from '../../../shared/annotation/study.ts';
import { sameMask } from '../../../shared/masks/mask.ts';
import type { Read } from '../../../shared/reads.ts';
import { commentsOf, saveComment } from './assignments.ts';
import { addLandmark, landmarksOf, type Landmark } from './landmarks.ts';
import { appendRevisions, historyOf, layerHeads, revisionsOf, stateAfter, type Revision } from './layers.ts';
import type { PhotoRecord } from './photos.ts';
import { addRead, readsOf } from './reads.ts';

export interface LayerWork extends Pick<LayerHead, 'layer' | 'role' | 'annotator' | 'origin'> {
  revisions: Revision[];
}

export interface PhotoWork {
  reads: Read[];
  landmarks: Landmark[];
  layers: LayerWork[];
  comments: Comment[];
}

export function workOn(db: Database, photo: PhotoRecord): PhotoWork {
  return {
    reads: readsOf(db, photo.id),
    landmarks: landmarksOf(db, photo.id),
    comments: commentsOf(db, photo.id),
    layers: layerHeads(db, photo.id).map(({ layer, role, annotator, origin }) => {
      const key = { layer, role, annotator, origin };
      return { ...key, revisions: revisionsOf(db, photo, key) };
    }),
  };
}

function mergeLayer(
  db: Database,
  photo: PhotoRecord,
  { revisions, ...theirs }: LayerWork,
): 'known' | 'added' | 'forked' {
  const here = layerHeads(db, photo.id).filter(({ layer }) => layer === theirs.layer);
  const histories = here.map((head) => ({ head, uids: historyOf(db, photo.id, head).map(({ uid }) => uid) }));
  const related = histories.filter(({ uids }) =>
    uids.slice(0, revisions.length).every((uid, i) => uid === revisions[i].uid),
  );
  if (related.some(({ uids }) => uids.length >= revisions.length)) return 'known';
  const behind = related.at(0);
  if (behind) {
    appendRevisions(db, photo.id, behind.head, revisions.slice(behind.uids.length));
    return 'added';
  }

  const namesake = here.find(({ role, annotator }) => role === theirs.role && annotator === theirs.annotator);
  if (!namesake) {
    appendRevisions(db, photo.id, theirs, revisions);
    return 'added';
  }
  // Both projects imported the same data set.
  if (
    theirs.role === 'imported' &&
    sameMask(stateAfter(revisionsOf(db, photo, namesake)).mask, stateAfter(revisions).mask)
  ) {
    return 'known';
  }
  // One name, two histories: neither may overwrite the other. A second consensus is just another opinion.
  let copy = 2;
  while (here.some(({ annotator }) => annotator === `${theirs.annotator} (${copy})`)) copy++;
  const role = theirs.role === 'consensus' ? 'annotator' : theirs.role;
  appendRevisions(db, photo.id, { ...theirs, role, annotator: `${theirs.annotator} (${copy})` }, revisions);
  return 'forked';
}

/** Adds what this project lacks, and removes nothing. Returns what became of each layer. */
export function mergeWork(
  db: Database,
  photo: PhotoRecord,
  work: PhotoWork,
): ReturnType<typeof mergeLayer>[] {
  const lacking = <T>(theirs: T[], ours: T[]): T[] =>
    theirs.filter((a) => !ours.some((b) => isDeepStrictEqual(a, b)));
  return db.transaction(() => {
    for (const read of lacking(work.reads, readsOf(db, photo.id))) addRead(db, photo.id, read);
    for (const mark of lacking(work.landmarks, landmarksOf(db, photo.id))) addLandmark(db, photo.id, mark);
    for (const comment of work.comments) saveComment(db, photo.id, comment);
    return work.layers.map((layer) => mergeLayer(db, photo, layer));
  })();
}
