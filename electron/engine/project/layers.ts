import type { Database } from 'better-sqlite3';
import type { LayerState } from '../../../shared/annotation/sheet.ts';
import type { LayerHead, Owner } from '../../../shared/annotation/layerHead.ts';
import type { Decision } from '../../../shared/decisions/decide.ts';
import { maskDecision, type MaskOpinion } from '../../../shared/decisions/masks.ts';
import { byKey, type Layer } from '../../../shared/layers.ts';
import { digestOf, EMPTY_DIGEST } from '../../../shared/masks/digest.ts';
import { applyAll, type Mask } from '../../../shared/masks/mask.ts';
import { packMask, unpackMask } from './maskBlobs.ts';
import { layerTableOf } from './ownLayers.ts';
import type { PhotoRecord } from './photos.ts';
import { parseBasis } from './revisionSchema.ts';

export interface LayerKey extends Owner {
  layer: Layer;
}

/** `mask` and `touched` hold the pixels that flipped. The threshold and approval are the layer's after this revision. */
export interface Revision extends LayerState {
  /** The same in every project that the revision travels to. */
  uid: string;
  author: string;
  madeAt: string;
  action: string;
  /** Set where a person approves: the other masks of the layer at that time. */
  basis: readonly string[] | null;
}

export interface StoredLayer extends LayerHead, LayerState {
  revisions: number;
}

const OF_LAYER = 'photo_id = :photoId AND layer = :layer AND role = :role AND annotator = :annotator';
const bind = (photoId: number, { layer, role, annotator }: LayerKey): object => ({
  photoId,
  layer,
  role,
  annotator,
});

export function layerHeads(db: Database, photoId: number): LayerHead[] {
  // A layer that began blank has the origin 'proposal' once a proposal has been added to it. An undo that restores approved
  // pixels also restores that approval's basis, unchanged.
  return db
    .prepare<
      [number],
      Omit<LayerHead, 'approved' | 'worked' | 'basis'> & {
        approved: number;
        worked: number;
        basis: string | null;
      }
    >(
      `SELECT layer, role, annotator, approved, digest, made_at AS madeAt,
         touched_digest != '${EMPTY_DIGEST}' OR EXISTS (SELECT 1 FROM mask_revision WHERE layer_id = id AND approved) AS worked,
         iif(EXISTS (SELECT 1 FROM mask_revision WHERE layer_id = id AND threshold < 1), 'proposal', origin) AS origin,
         (SELECT basis FROM mask_revision WHERE layer_id = id AND digest = last.digest AND basis IS NOT NULL AND last.approved
          ORDER BY number DESC LIMIT 1) AS basis
       FROM mask_layer JOIN mask_revision last
         ON layer_id = id AND number = (SELECT max(number) FROM mask_revision WHERE layer_id = id)
       WHERE photo_id = ? ORDER BY id`,
    )
    .all(photoId)
    .map((row) => ({
      ...row,
      approved: row.approved === 1,
      worked: row.worked === 1,
      basis: parseBasis(row.basis),
    }));
}

export type RevisionNote = Pick<Revision, 'uid' | 'author' | 'madeAt' | 'action'>;

/** Oldest first, without the pixels. */
export function historyOf(db: Database, photoId: number, key: LayerKey): RevisionNote[] {
  return db
    .prepare<[object], RevisionNote>(
      `SELECT uid, author, made_at AS madeAt, action
       FROM mask_revision JOIN mask_layer ON id = layer_id WHERE ${OF_LAYER} ORDER BY number`,
    )
    .all(bind(photoId, key));
}

export function revisionsOf(db: Database, photo: PhotoRecord, key: LayerKey): Revision[] {
  type Row = RevisionNote & {
    threshold: number | null;
    approved: number;
    basis: string | null;
    mask: Buffer;
    touched: Buffer;
  };
  return db
    .prepare<[object], Row>(
      `SELECT uid, author, made_at AS madeAt, action, threshold, approved, basis, mask, touched
       FROM mask_revision JOIN mask_layer ON id = layer_id WHERE ${OF_LAYER} ORDER BY number`,
    )
    .all(bind(photo.id, key))
    .map((row) => ({
      ...row,
      approved: row.approved === 1,
      basis: parseBasis(row.basis),
      mask: unpackMask(row.mask, photo),
      touched: unpackMask(row.touched, photo),
    }));
}

export function stateAfter(revisions: readonly Revision[]): LayerState {
  return {
    mask: applyAll(revisions.map(({ mask }) => mask)),
    touched: applyAll(revisions.map(({ touched }) => touched)),
    threshold: revisions.at(-1)?.threshold ?? null,
    approved: revisions.at(-1)?.approved ?? false,
  };
}

/** Everyone's layers of a photo, as they stand. */
export function layersOf(db: Database, photo: PhotoRecord): StoredLayer[] {
  return layerHeads(db, photo.id).map((head) => {
    const revisions = revisionsOf(db, photo, head);
    return { ...head, ...stateAfter(revisions), revisions: revisions.length };
  });
}

/** With the pixels that are in force, if any are. */
export type DecidedMask = Decision<MaskOpinion> & { mask: Mask | null };

export function decidedMasks(db: Database, photo: PhotoRecord): Record<Layer, DecidedMask> {
  const heads = layerHeads(db, photo.id);
  return byKey(Object.keys(layerTableOf(db)), (layer) => {
    const decision = maskDecision(heads, layer);
    return {
      ...decision,
      mask: decision.inForce && stateAfter(revisionsOf(db, photo, decision.inForce)).mask,
    };
  });
}

/** Creates the layer if it is new; `origin` counts only then. */
export function appendRevisions(
  db: Database,
  photoId: number,
  { origin, ...key }: LayerKey & Pick<LayerHead, 'origin'>,
  revisions: readonly Revision[],
): void {
  db.transaction(() => {
    db.prepare(
      `INSERT INTO mask_layer (photo_id, layer, role, annotator, origin)
       VALUES (:photoId, :layer, :role, :annotator, :origin) ON CONFLICT DO NOTHING`,
    ).run({ ...bind(photoId, key), origin });
    const insert = db.prepare(
      `INSERT INTO mask_revision
       SELECT id, (SELECT coalesce(max(number), 0) + 1 FROM mask_revision WHERE layer_id = id),
         :uid, :author, :madeAt, :action, :threshold, :approved, :mask, :touched, :digest, :touchedDigest, :basis
       FROM mask_layer WHERE ${OF_LAYER}`,
    );
    let digests = db
      .prepare<[object], { digest: string; touchedDigest: string }>(
        `SELECT digest, touched_digest AS touchedDigest FROM mask_revision JOIN mask_layer ON id = layer_id WHERE ${OF_LAYER} ORDER BY number DESC LIMIT 1`,
      )
      .get(bind(photoId, key));
    for (const revision of revisions) {
      digests = {
        digest: digestOf(revision.mask, digests?.digest),
        touchedDigest: digestOf(revision.touched, digests?.touchedDigest),
      };
      const packed = {
        ...digests,
        basis: revision.basis && JSON.stringify(revision.basis),
        approved: Number(revision.approved),
        mask: packMask(revision.mask),
        touched: packMask(revision.touched),
      };
      insert.run({ ...revision, ...packed, ...bind(photoId, key) });
    }
  })();
}
