import type { Database } from 'better-sqlite3';
import { maskId } from '../../../../shared/decisions/masks.ts';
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
}

/** A damaged revision must not lock people out of the project. Checking the project reports it. */
function digestAfter(
  { mask, rowid }: Row,
  before: string | undefined,
  photo: { width: number; height: number },
): string {
  try {
    return digestOf(unpackMask(mask, photo), before);
  } catch {
    return digestOf(Uint32Array.of(rowid), before);
  }
}

/** Rows were added in the order that they arrived, so that order tells what each approval could have known of. */
export function digestMasks(db: Database): void {
  const photos = db
    .prepare<[], { id: number; width: number; height: number }>(
      'SELECT id, width, height FROM photo WHERE id IN (SELECT photo_id FROM mask_layer)',
    )
    .all();
  for (const photo of photos) {
    const rows = db
      .prepare<[number], Row>(
        `SELECT mask_revision.rowid AS rowid, layer_id AS layerId, layer, annotator, made_at AS madeAt, approved, mask
         FROM mask_revision JOIN mask_layer ON id = layer_id WHERE photo_id = ? ORDER BY mask_revision.rowid`,
      )
      .all(photo.id);
    const heads = new Map<number, Row & { digest: string }>();
    for (const row of rows) {
      const before = heads.get(row.layerId);
      const digest = digestAfter(row, before?.digest, photo);
      const approves = row.approved && (!before?.approved || before.digest !== digest);
      const known = [...heads.values()].filter(
        ({ layer, layerId, madeAt }) =>
          layer === row.layer && layerId !== row.layerId && madeAt <= row.madeAt,
      );
      db.prepare('UPDATE mask_revision SET digest = ?, basis = ? WHERE rowid = ?').run(
        digest,
        approves ? JSON.stringify(known.map(maskId)) : null,
        row.rowid,
      );
      heads.set(row.layerId, { ...row, digest });
    }
  }
}
