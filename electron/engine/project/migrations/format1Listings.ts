// The part of format 1 that keeps the lists quick in a large project. It holds nothing of its own: triggers mark the
// visits that a change touches, and screening/listings.ts lists those again.
import { touches } from './triggers.ts';

/** A photo's visit and that of one copy. One is enough: `repeated` can change only if all other copies share a visit. */
const withCopy = (row: string): string => `
  SELECT ${row}.visit_id UNION ALL
  SELECT * FROM (SELECT visit_id FROM photo WHERE hash = ${row}.hash AND id != ${row}.id LIMIT 1)`;

const OF_PHOTO = 'SELECT visit_id FROM photo WHERE id = new.photo_id';
/** A retraining that changes the models in use changes which prediction is shown. */
const PREDICTED_TWICE = `SELECT visit_id FROM photo
  WHERE id IN (SELECT photo_id FROM prediction GROUP BY photo_id HAVING count(*) > 1)`;

/** Counts a listing's rows by two of its columns. Its rows are deleted and inserted, and never updated. */
const tally = (kind: string, a: string, b: string): string => `
  CREATE TABLE ${kind}_tally (${a} ANY, ${b} ANY, count INTEGER NOT NULL, PRIMARY KEY (${a}, ${b})) STRICT;
  CREATE TRIGGER ${kind}_is_counted AFTER INSERT ON ${kind}_listing
  BEGIN INSERT INTO ${kind}_tally VALUES (new.${a}, new.${b}, 1) ON CONFLICT DO UPDATE SET count = count + 1; END;
  CREATE TRIGGER ${kind}_is_uncounted AFTER DELETE ON ${kind}_listing
  BEGIN UPDATE ${kind}_tally SET count = count - 1 WHERE ${a} = old.${a} AND ${b} = old.${b}; END;`;

export const LISTINGS = `
  CREATE TABLE stale_visit (visit_id INTEGER PRIMARY KEY) STRICT;
  ${touches('photo_added', 'INSERT ON photo', withCopy('new'))}
  ${touches('photo_moved', 'UPDATE OF visit_id, eye ON photo', `SELECT old.visit_id UNION ALL ${withCopy('new')}`)}
  ${touches('photo_erased', 'DELETE ON photo', withCopy('old'))}
  ${touches('photo_predicted', 'INSERT ON prediction', OF_PHOTO)}
  ${touches('photo_read', 'INSERT ON read', OF_PHOTO)}
  ${touches('visit_changed', 'UPDATE ON visit', 'SELECT new.id UNION SELECT coalesce(new.merged_into, new.id)')}
  ${touches('visit_signed', 'INSERT ON signature', 'SELECT new.visit_id')}
  ${touches('visit_unsigned', 'INSERT ON retraction', 'SELECT coalesce(merged_into, visit.id) FROM visit JOIN signature ON visit.id = visit_id WHERE signature.id = new.signature_id')}
  ${touches('patient_named', 'UPDATE OF name ON patient', 'SELECT id FROM visit WHERE patient_id = new.id')}
  ${touches('models_chosen', 'INSERT ON model_in_use', PREDICTED_TWICE)}
  ${touches('models_changed', 'UPDATE ON model_in_use', PREDICTED_TWICE)}

  CREATE TABLE visit_listing (
    id INTEGER PRIMARY KEY REFERENCES visit ON DELETE CASCADE,
    status TEXT NOT NULL,
    readers TEXT NOT NULL,
    risk REAL NOT NULL,
    referred INTEGER NOT NULL,
    urgent INTEGER NOT NULL,
    flagged INTEGER NOT NULL,
    patient TEXT NOT NULL,
    date TEXT NOT NULL,
    words TEXT NOT NULL
  ) STRICT;
  CREATE INDEX visit_by_risk ON visit_listing (risk DESC);
  CREATE INDEX unsigned_by_risk ON visit_listing (risk DESC) WHERE status != 'signed';
  CREATE INDEX status_by_risk ON visit_listing (status, risk DESC);
  CREATE INDEX referred_by_risk ON visit_listing (risk DESC) WHERE referred;
  CREATE INDEX flagged_by_risk ON visit_listing (risk DESC) WHERE flagged;
  CREATE INDEX visit_by_identifier ON visit_listing (patient);
  CREATE INDEX visit_by_date ON visit_listing (date DESC);
  ${tally('visit', 'status', 'readers')}

  CREATE VIRTUAL TABLE visit_search USING fts5 (
    words, content = visit_listing, content_rowid = id, tokenize = 'trigram case_sensitive 1'
  );
  CREATE TRIGGER visit_is_found AFTER INSERT ON visit_listing
  BEGIN INSERT INTO visit_search (rowid, words) VALUES (new.id, new.words); END;
  CREATE TRIGGER visit_is_not_found AFTER DELETE ON visit_listing
  BEGIN INSERT INTO visit_search (visit_search, rowid, words) VALUES ('delete', old.id, old.words); END;

  CREATE TABLE photo_listing (
    id INTEGER PRIMARY KEY REFERENCES photo ON DELETE CASCADE,
    risk REAL NOT NULL,
    graded INTEGER NOT NULL,
    model TEXT NOT NULL,
    eye TEXT,
    loose INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX photo_by_risk ON photo_listing (risk DESC);
  CREATE INDEX ungraded_by_risk ON photo_listing (risk DESC) WHERE NOT graded;
  CREATE INDEX loose_photo ON photo_listing (id) WHERE loose;
  ${tally('photo', 'graded', 'model')}
`;
