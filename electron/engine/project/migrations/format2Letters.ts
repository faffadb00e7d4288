import { touches } from './triggers.ts';

export const LETTERS = `
  CREATE TABLE stationery (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL) STRICT;

  CREATE TABLE letter (
    id INTEGER PRIMARY KEY,
    visit_id INTEGER NOT NULL REFERENCES visit ON DELETE CASCADE,
    recipient TEXT NOT NULL,
    digest TEXT NOT NULL,
    outcome TEXT NOT NULL,
    sent_by TEXT NOT NULL,
    sent_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX letter_by_visit ON letter (visit_id);
  CREATE INDEX letter_by_time ON letter (sent_at);
  ${touches('letter_sent', 'INSERT ON letter', 'SELECT new.visit_id')}
  ${touches('letter_put_back', 'DELETE ON letter', 'SELECT old.visit_id')}

  CREATE TABLE letter_listing (
    visit_id INTEGER NOT NULL REFERENCES visit_listing ON DELETE CASCADE,
    recipient TEXT NOT NULL,
    urgent INTEGER NOT NULL,
    due TEXT NOT NULL,
    PRIMARY KEY (visit_id, recipient)
  ) STRICT;
  CREATE INDEX letter_by_urgency ON letter_listing (urgent DESC, due, visit_id);`;
