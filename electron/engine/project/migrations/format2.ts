// Format 2 records what each decision rests on: an approval knows the masks before it, and a photo its signed reads.
import type { Database } from 'better-sqlite3';
import { digestMasks } from './format2Masks.ts';
import { appendOnly } from './triggers.ts';

export function toFormat2(db: Database): void {
  db.exec(`
    ALTER TABLE mask_revision ADD COLUMN digest TEXT NOT NULL DEFAULT '';
    ALTER TABLE mask_revision ADD COLUMN basis TEXT;
    ALTER TABLE read ADD COLUMN basis TEXT;
    ALTER TABLE booking ADD COLUMN time TEXT;
    ALTER TABLE patient ADD COLUMN issuer TEXT;
    DROP TRIGGER mask_revision_is_append_only;`);
  digestMasks(db);
  db.exec(appendOnly('mask_revision'));
}
