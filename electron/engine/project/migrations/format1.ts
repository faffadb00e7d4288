import { LISTINGS } from './format1Listings.ts';
import { appendOnly } from './triggers.ts';

export const FORMAT_1 = `
  CREATE TABLE patient (
    id INTEGER PRIMARY KEY,
    identifier TEXT NOT NULL UNIQUE,
    name TEXT,
    birth_date TEXT
  ) STRICT;

  CREATE TABLE booking (
    id INTEGER PRIMARY KEY,
    patient_id INTEGER NOT NULL REFERENCES patient ON DELETE CASCADE,
    date TEXT NOT NULL,
    UNIQUE (patient_id, date)
  ) STRICT;

  CREATE TABLE visit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    patient_id INTEGER REFERENCES patient ON DELETE CASCADE,
    date TEXT,
    merged_into INTEGER REFERENCES visit ON DELETE CASCADE,
    confirmed INTEGER NOT NULL DEFAULT 0,
    reassigned INTEGER NOT NULL DEFAULT 0,
    lot REAL NOT NULL DEFAULT (abs(random() % 10000) / 100.0),
    key TEXT NOT NULL DEFAULT (hex(randomblob(16)))
  ) STRICT;
  CREATE INDEX visit_by_patient ON visit (patient_id, date);
  CREATE INDEX visit_by_successor ON visit (merged_into);

  CREATE TABLE signature (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    visit_id INTEGER NOT NULL REFERENCES visit ON DELETE CASCADE,
    grader TEXT NOT NULL,
    stage TEXT NOT NULL CHECK (stage IN ('first', 'second', 'arbitration')),
    made_at TEXT NOT NULL,
    content TEXT NOT NULL
  ) STRICT;
  CREATE INDEX signature_by_visit ON signature (visit_id);
  ${appendOnly('signature')}

  CREATE TABLE retraction (
    signature_id INTEGER PRIMARY KEY REFERENCES signature ON DELETE CASCADE,
    made_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    visit_id INTEGER
  ) STRICT;
  ${appendOnly('audit')}
  CREATE TRIGGER audit_is_kept BEFORE DELETE ON audit
  BEGIN SELECT RAISE(ABORT, 'audit is append-only'); END;

  CREATE TABLE policy (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL) STRICT;
  CREATE TABLE watched_file (state TEXT PRIMARY KEY) STRICT;

  CREATE TABLE photo (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    visit_id INTEGER NOT NULL REFERENCES visit ON DELETE CASCADE,
    eye TEXT CHECK (eye IN ('left', 'right')),
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    format TEXT NOT NULL,
    displayable INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    fingerprint BLOB,
    taken_at TEXT,
    collection TEXT,
    split TEXT CHECK (split IN ('train', 'validation', 'test')),
    imported_at TEXT NOT NULL,
    failure TEXT
  ) STRICT;
  CREATE INDEX photo_by_hash ON photo (hash);
  CREATE INDEX photo_by_visit ON photo (visit_id);

  CREATE TABLE refused_file (
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (path, name)
  ) STRICT;

  CREATE TABLE observation (
    id INTEGER PRIMARY KEY,
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    networks TEXT NOT NULL,
    seen TEXT NOT NULL,
    features BLOB,
    UNIQUE (photo_id, networks)
  ) STRICT;

  CREATE TABLE prediction (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    model TEXT NOT NULL,
    made_at TEXT NOT NULL,
    observation_id INTEGER NOT NULL REFERENCES observation ON DELETE CASCADE,
    findings TEXT NOT NULL,
    UNIQUE (photo_id, model)
  ) STRICT;
  CREATE INDEX prediction_by_observation ON prediction (observation_id);

  CREATE TABLE observed_layer (
    observation_id INTEGER NOT NULL REFERENCES observation ON DELETE CASCADE,
    layer TEXT NOT NULL,
    size INTEGER NOT NULL,
    square TEXT NOT NULL,
    threshold REAL NOT NULL,
    lesions TEXT NOT NULL,
    probabilities BLOB NOT NULL,
    PRIMARY KEY (observation_id, layer)
  ) STRICT;

  CREATE TABLE read (
    id INTEGER PRIMARY KEY,
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    grader TEXT NOT NULL,
    stage TEXT NOT NULL CHECK (stage IN ('first', 'second', 'arbitration', 'imported')),
    outcome TEXT NOT NULL CHECK (outcome IN ('graded', 'ungradable', 'withdrawn')),
    dr_grade INTEGER CHECK (dr_grade BETWEEN 0 AND 4),
    edema_risk INTEGER CHECK (edema_risk BETWEEN 0 AND 2),
    model_visible INTEGER NOT NULL,
    made_at TEXT NOT NULL,
    CHECK ((outcome = 'graded') = (dr_grade IS NOT NULL))
  ) STRICT;
  CREATE INDEX read_by_photo ON read (photo_id);
  ${appendOnly('read')}

  CREATE TABLE imported_fact (
    id INTEGER PRIMARY KEY,
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    fact TEXT NOT NULL,
    holds INTEGER NOT NULL,
    made_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX imported_fact_by_photo ON imported_fact (photo_id);
  ${appendOnly('imported_fact')}

  CREATE TABLE mask_layer (
    id INTEGER PRIMARY KEY,
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    layer TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('annotator', 'imported', 'consensus')),
    annotator TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('blank', 'proposal', 'imported')),
    UNIQUE (photo_id, layer, role, annotator)
  ) STRICT;
  ${appendOnly('mask_layer')}

  CREATE TABLE mask_revision (
    layer_id INTEGER NOT NULL REFERENCES mask_layer ON DELETE CASCADE,
    number INTEGER NOT NULL,
    uid TEXT NOT NULL,
    author TEXT NOT NULL,
    made_at TEXT NOT NULL,
    action TEXT NOT NULL,
    threshold REAL,
    approved INTEGER NOT NULL,
    mask BLOB NOT NULL,
    touched BLOB NOT NULL,
    PRIMARY KEY (layer_id, number)
  ) STRICT;
  ${appendOnly('mask_revision')}

  CREATE TABLE landmark (
    id INTEGER PRIMARY KEY,
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('disc', 'fovea')),
    author TEXT NOT NULL,
    made_at TEXT NOT NULL,
    x REAL,
    y REAL
  ) STRICT;
  CREATE INDEX landmark_by_photo ON landmark (photo_id);
  ${appendOnly('landmark')}

  CREATE TABLE coverage (
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    annotator TEXT NOT NULL,
    cells BLOB NOT NULL,
    PRIMARY KEY (photo_id, annotator)
  ) STRICT;

  CREATE TABLE model_version (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES model_version,
    model TEXT NOT NULL,
    parts TEXT NOT NULL,
    made_by TEXT NOT NULL,
    made_at TEXT NOT NULL,
    report TEXT
  ) STRICT;

  CREATE TABLE adoption (
    id INTEGER PRIMARY KEY,
    version_id INTEGER REFERENCES model_version,
    previous_id INTEGER REFERENCES adoption
  ) STRICT;
  ${appendOnly('adoption')}

  CREATE TABLE model_in_use (id INTEGER PRIMARY KEY CHECK (id = 1), model TEXT NOT NULL) STRICT;

  CREATE TABLE learning_part (
    photo_id INTEGER PRIMARY KEY REFERENCES photo ON DELETE CASCADE,
    part TEXT NOT NULL CHECK (part IN ('training', 'held-out'))
  ) STRICT;
  ${appendOnly('learning_part')}

  CREATE TABLE study (method TEXT PRIMARY KEY, result TEXT NOT NULL) STRICT;

  CREATE TABLE job (
    id INTEGER PRIMARY KEY,
    request TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'done', 'cancelled', 'failed'))
  ) STRICT;
  CREATE INDEX open_job ON job (id) WHERE state = 'open';
  ${LISTINGS}
  `;
