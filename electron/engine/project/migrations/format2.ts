// Format 2 records each decision's basis: the masks that existed at an approval, and the signed reads of each photo.
import type { Database } from 'better-sqlite3';
import { ACCOUNTS } from './format2Accounts.ts';
import { ANNOTATION_STUDY } from './format2Annotation.ts';
import { storeCodes } from './format2Codes.ts';
import { LETTERS } from './format2Letters.ts';
import { digestMasks } from './format2Masks.ts';
import { indexSignatures } from './format2Signatures.ts';
import { appendOnly, touches } from './triggers.ts';

const OF_PHOTO = 'SELECT visit_id FROM photo WHERE id = new.photo_id';

export function toFormat2(db: Database): void {
  db.exec(`
    ALTER TABLE mask_revision ADD COLUMN digest TEXT NOT NULL DEFAULT '';
    ALTER TABLE mask_revision ADD COLUMN touched_digest TEXT NOT NULL DEFAULT '';
    ALTER TABLE mask_revision ADD COLUMN basis TEXT;
    ALTER TABLE read ADD COLUMN basis TEXT;
    ALTER TABLE booking ADD COLUMN time TEXT;
    ALTER TABLE photo ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE photo ADD COLUMN camera TEXT;
    ALTER TABLE photo ADD COLUMN graded_by TEXT;
    ALTER TABLE patient ADD COLUMN issuer TEXT;
    CREATE INDEX patient_in_any_case ON patient (identifier COLLATE NOCASE);

    CREATE TABLE signed_photo (
      photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
      signature_id INTEGER NOT NULL,
      grader TEXT NOT NULL,
      made_at TEXT NOT NULL,
      final_id INTEGER,
      met TEXT NOT NULL,
      taken_back INTEGER NOT NULL,
      prediction_id INTEGER,
      PRIMARY KEY (photo_id, signature_id)
    ) STRICT;
    CREATE INDEX photo_by_signature ON signed_photo (signature_id);
    ${touches('photo_unsigned', 'UPDATE ON signed_photo', OF_PHOTO)}

    CREATE TABLE photo_alias (
      hash TEXT NOT NULL,
      photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
      PRIMARY KEY (hash, photo_id)
    ) STRICT;
    CREATE INDEX alias_by_photo ON photo_alias (photo_id);

    CREATE TABLE unsigned_read (
      visit_id INTEGER NOT NULL REFERENCES visit ON DELETE CASCADE,
      grader TEXT NOT NULL,
      status TEXT NOT NULL,
      content TEXT NOT NULL,
      PRIMARY KEY (visit_id, grader)
    ) STRICT;

    CREATE TABLE camera (
      width INTEGER NOT NULL,
      height INTEGER NOT NULL,
      up_to INTEGER NOT NULL,
      known INTEGER NOT NULL,
      profile TEXT NOT NULL,
      PRIMARY KEY (width, height)
    ) STRICT;
    CREATE INDEX photo_by_camera ON photo (width, height);

    CREATE TABLE method_file (
      method TEXT NOT NULL,
      name TEXT NOT NULL,
      content BLOB NOT NULL,
      PRIMARY KEY (method, name)
    ) STRICT;

    ${ACCOUNTS}
    ${LETTERS}
    ${ANNOTATION_STUDY}

    DROP TRIGGER mask_revision_is_append_only;`);
  storeCodes(db);
  digestMasks(db);
  indexSignatures(db);
  db.exec(`
    ${appendOnly('mask_revision')}

    UPDATE visit SET reassigned = 1 WHERE id IN (SELECT merged_into FROM visit);
    DROP TRIGGER visit_changed;
    DROP TRIGGER visit_unsigned;
    DROP INDEX visit_by_successor;
    ALTER TABLE visit DROP COLUMN merged_into;
    ALTER TABLE visit_listing DROP COLUMN urgent;
    ALTER TABLE photo_listing ADD COLUMN sort_name TEXT NOT NULL DEFAULT '';
    ALTER TABLE photo_listing ADD COLUMN words TEXT NOT NULL DEFAULT '';
    CREATE INDEX photo_by_sort_name ON photo_listing (sort_name);
    ${touches('visit_changed', 'UPDATE ON visit', 'SELECT new.id')}
    ${touches('visit_unsigned', 'INSERT ON retraction', 'SELECT visit_id FROM signature WHERE id = new.signature_id')}

    INSERT OR IGNORE INTO stale_visit SELECT id FROM visit;`);
}
