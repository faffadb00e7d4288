// Lists the work that training, a score or a study leaves out, under its authors' names.
import type { Database } from 'better-sqlite3';
import { maskDecision } from '../../../shared/decisions/masks.ts';
import type { LeftOut, NamedLeftOut, UnusedReason, Work } from '../../../shared/leftOut.ts';
import { IMPORTED } from '../../../shared/people.ts';
import { factsOf } from '../project/facts.ts';
import { landmarksOf, standingLandmarks } from '../project/landmarks.ts';
import { layerHeads } from '../project/layers.ts';
import { photoNames } from '../project/photos.ts';
import { decidedDiseases, decidedGrade } from '../screening/photoLabel.ts';
import type { Lookup } from '../screening/trainingLabels.ts';

/** The authors whose work is in force on the photo. */
function authorsOf(db: Database, photoId: number, work: Work): { author: string }[] {
  switch (work) {
    case 'grade':
      return decidedGrade(db, photoId).agreeing.filter(({ verdict }) => verdict !== 'ungradable');
    case 'diseases':
      return decidedDiseases(db, photoId).agreeing;
    case 'quality':
      return 'good_quality' in factsOf(db, photoId) ? [{ author: IMPORTED }] : [];
    case 'disc':
    case 'fovea':
      return standingLandmarks(landmarksOf(db, photoId), work).slice(-1);
    default:
      return maskDecision(layerHeads(db, photoId), work).agreeing;
  }
}

/** For work that is in force, but cannot be used. */
export function unusedWork(
  db: Database,
  photos: readonly { id: number }[],
  works: readonly Work[],
  reason: UnusedReason,
): LeftOut[] {
  return photos.flatMap(({ id: photoId }) =>
    works.flatMap((work) =>
      authorsOf(db, photoId, work).map(({ author }) => ({ photoId, work, author, reason })),
    ),
  );
}

/** For work that is not in force. A mask names its own layer, in place of `work`. */
export function passedOverWork(
  photoId: number,
  work: Work,
  { passedOver }: Pick<Lookup<unknown>, 'passedOver'>,
): LeftOut[] {
  return passedOver.map(({ author, reason, layer }) => ({ photoId, work: layer ?? work, author, reason }));
}

/** A result that is held in memory can outlive a patient's erasure, so erased photos are dropped. */
export function withNames(db: Database, leftOut: readonly LeftOut[] = []): NamedLeftOut[] {
  const names = photoNames(
    db,
    leftOut.map(({ photoId }) => photoId),
  );
  return leftOut.flatMap((each) => {
    const name = names.get(each.photoId);
    return name === undefined ? [] : [{ ...each, name }];
  });
}
