// What a layer's history says about its approvals, and about the work that they rested on.
import type { Database } from 'better-sqlite3';
import { workToSettle } from '../../../shared/annotation/owner.ts';
import { maskId } from '../../../shared/decisions/masks.ts';
import { digestOf } from '../../../shared/masks/digest.ts';
import { applyAll, difference, intersect, unionAll, type Mask } from '../../../shared/masks/mask.ts';
import { revisionsOf, type LayerKey, type Revision, type StoredLayer } from './layers.ts';
import type { PhotoRecord } from './photos.ts';

/** The layer's digest after each revision. */
function digestsOf(revisions: readonly Revision[]): string[] {
  let digest: string | undefined;
  return revisions.map(({ mask }) => (digest = digestOf(mask, digest)));
}

/**
 * Gives an empty basis to each new approved revision that has none, unless the same pixels had one before. With no basis,
 * timestamps would decide what the author had seen, and a late import could be overruled unnoticed.
 */
export function withBases(db: Database, photo: PhotoRecord, key: LayerKey, added: Revision[]): Revision[] {
  if (added.every(({ approved, basis }) => !approved || basis)) return added;
  const all = [...revisionsOf(db, photo, key), ...added];
  const digests = digestsOf(all);
  const withBasis = new Set<string>();
  const completed = all.map((revision, i) => {
    const lacksOne = added.includes(revision) && revision.approved && !withBasis.has(digests[i]);
    const basis = revision.basis ?? (lacksOne ? [] : null);
    if (basis) withBasis.add(digests[i]);
    return { ...revision, basis };
  });
  return completed.slice(-added.length);
}

export function wasEverApproved(
  db: Database,
  photoId: number,
  { layer, role, annotator }: LayerKey,
): boolean {
  const approval = db.prepare(
    `SELECT 1 FROM mask_revision JOIN mask_layer ON id = layer_id
     WHERE photo_id = ? AND layer = ? AND role = ? AND annotator = ? AND approved`,
  );
  return approval.get(photoId, layer, role, annotator) !== undefined;
}

/**
 * The pixels at which someone has come to differ from the consensus since its author last saw their work.
 * Null if nobody's mask has changed.
 */
export function changedSinceConsensus(
  db: Database,
  photo: PhotoRecord,
  consensus: StoredLayer,
  layers: readonly StoredLayer[],
): Mask | null {
  const seen = revisionsOf(db, photo, consensus).findLast(({ basis }) => basis)?.basis;
  const changes = workToSettle(layers, consensus.layer).flatMap((other) => {
    const revisions = revisionsOf(db, photo, other);
    const lastSeen = seen
      ? digestsOf(revisions).findLastIndex((digest) => seen.includes(maskId({ ...other, digest })))
      : revisions.findLastIndex(({ madeAt }) => madeAt <= consensus.madeAt);
    if (lastSeen === revisions.length - 1) return [];
    const differing = difference(other.mask, consensus.mask);
    const flipped = applyAll(revisions.slice(lastSeen + 1).map(({ mask }) => mask));
    return [lastSeen < 0 ? differing : intersect(differing, flipped)];
  });
  return changes.length > 0 ? unionAll(changes) : null;
}
