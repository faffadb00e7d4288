import type { Database } from 'better-sqlite3';
import { maskId } from '../../../../shared/decisions/masks.ts';
import type { Size } from '../../../../shared/geometry.ts';
import { digestOf } from '../../../../shared/masks/digest.ts';
import { unpackMask } from '../maskBlobs.ts';

interface Row {
  rowid: number;
  layerId: number;
  layer: string;
  annotator: string;
  madeAt: string;
  approved: number;
  mask: Buffer;
  touched: Buffer;
}

/** A damaged revision must not lock people out of the project. Checking the project reports it. */
function digestAfter(flipped: Buffer, before: string | undefined, photo: Size): string {
  try {
    return digestOf(unpackMask(flipped, photo), before);
  } catch {
    return digestOf(Uint32Array.from(flipped), before);
  }
}

/** Rows were added in the order that they arrived, so that order tells what each approval could have known of. */
export function digestMasks(db: Database): void {
  const photos = db
    .prepare<[], Size & { id: number }>(
      'SELECT id, width, height FROM photo WHERE id IN (SELECT photo_id FROM mask_layer)',
    )
    .all();
  for (const photo of photos) {
    const rows = db
      .prepare<[number], Row>(
        `SELECT mask_revision.rowid AS rowid, layer_id AS layerId, layer, annotator, made_at AS madeAt, approved, mask, touched
         FROM mask_revision JOIN mask_layer ON id = layer_id WHERE photo_id = ? ORDER BY mask_revision.rowid`,
      )
      .all(photo.id);
    const heads = new Map<number, Row & { digest: string; touchedDigest: string }>();
    for (const row of rows) {
      const before = heads.get(row.layerId);
      const digest = digestAfter(row.mask, before?.digest, photo);
      const touchedDigest = digestAfter(row.touched, before?.touchedDigest, photo);
      const approves = row.approved && (!before?.approved || before.digest !== digest);
      const known = [...heads.values()].filter(
        ({ layer, layerId, madeAt }) =>
          layer === row.layer && layerId !== row.layerId && madeAt <= row.madeAt,
      );
      db.prepare('UPDATE mask_revision SET digest = ?, touched_digest = ?, basis = ? WHERE rowid = ?').run(
        digest,
        touchedDigest,
        approves ? JSON.stringify(known.map(maskId)) : null,
        row.rowid,
      );
      heads.set(row.layerId, { ...row, digest, touchedDigest });
    }
  }
}
