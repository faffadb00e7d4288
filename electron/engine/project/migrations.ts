import type { Database } from 'better-sqlite3';
import { Problem } from '../problem.ts';
import { FORMAT_1 } from './migrations/format1.ts';
import { toFormat2 } from './migrations/format2.ts';

export type Migration = (db: Database) => unknown;

/** The nth entry takes a project to format n. Once released, an entry never changes. */
export const MIGRATIONS: readonly Migration[] = [(db) => db.exec(FORMAT_1), toFormat2];

/** `backUp` is called first, with the old format, if there is anything to change and anything to lose. */
export function migrate(
  db: Database,
  migrations: readonly Migration[],
  backUp: (format: number) => void,
): void {
  const format = db.pragma('user_version', { simple: true }) as number;
  if (format > migrations.length) {
    throw new Problem(
      `This project was saved by a newer Redfree (format ${format}; this one reads up to ${migrations.length}). ` +
        'Update Redfree to open it.',
    );
  }
  const upgrading = format > 0 && format < migrations.length;
  if (upgrading) backUp(format);
  for (let next = format; next < migrations.length; next++) {
    db.transaction(() => {
      migrations[next](db);
      db.pragma(`user_version = ${next + 1}`);
    })();
  }
  // What a migration has deleted lingers in the file until that is rewritten.
  if (upgrading) db.exec('VACUUM');
}
