import { appendOnly } from './triggers.ts';

export const ACCOUNTS = `
  CREATE TABLE account (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    person_key TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    password TEXT NOT NULL,
    blank_start INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE TABLE recovery_code (id INTEGER PRIMARY KEY CHECK (id = 1), hash TEXT NOT NULL) STRICT;

  CREATE TABLE access (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    visit_id INTEGER
  ) STRICT;
  ${appendOnly('access')}
  CREATE TRIGGER access_is_kept BEFORE DELETE ON access
  BEGIN SELECT RAISE(ABORT, 'access is append-only'); END;`;
