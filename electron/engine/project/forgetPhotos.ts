// Training reports and studies list single photos, with what people and models said of them. Erasure must reach those lists.
import type { Database } from 'better-sqlite3';
import { z } from 'zod';

const entries = z.array(z.looseObject({ photoId: z.number() })).optional();
const listsSchema = z.looseObject({
  changed: entries,
  leftOut: entries,
  referrals: z.looseObject({ changed: entries }).optional(),
});

const STORES = [
  { table: 'model_version', column: 'report' },
  { table: 'study', column: 'result' },
];

export function forgetPhotos(db: Database, photoIds: ReadonlySet<number>): void {
  const others = (list: z.infer<typeof entries>): typeof list =>
    list?.filter(({ photoId }) => !photoIds.has(photoId));
  for (const { table, column } of STORES) {
    const rows = db
      .prepare<[], [number, string]>(`SELECT rowid, ${column} FROM ${table} WHERE ${column} IS NOT NULL`)
      .raw()
      .all();
    for (const [rowid, json] of rows) {
      const { changed, leftOut, referrals, ...rest } = listsSchema.parse(JSON.parse(json));
      const kept = {
        ...rest,
        changed: others(changed),
        leftOut: others(leftOut),
        referrals: referrals && { ...referrals, changed: others(referrals.changed) },
      };
      db.prepare(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`).run(JSON.stringify(kept), rowid);
    }
  }
}
