export const ANNOTATION_STUDY = `
  CREATE TABLE own_layer (id INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE, json TEXT NOT NULL) STRICT;
  CREATE TABLE study_design (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL) STRICT;

  CREATE TABLE assignment (
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    person_key TEXT NOT NULL,
    annotator TEXT NOT NULL,
    PRIMARY KEY (photo_id, person_key)
  ) STRICT;
  CREATE INDEX assignment_by_person ON assignment (person_key);

  CREATE TABLE comment (
    uid TEXT NOT NULL,
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    recipient TEXT NOT NULL,
    author TEXT NOT NULL,
    made_at TEXT NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    text TEXT NOT NULL,
    done INTEGER NOT NULL,
    PRIMARY KEY (photo_id, uid)
  ) STRICT;

  CREATE TABLE measured_shapes (
    photo_id INTEGER NOT NULL REFERENCES photo ON DELETE CASCADE,
    mask TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (photo_id, mask)
  ) STRICT;`;
