/** Makes a table append-only: people's work is never rewritten. */
export const appendOnly = (table: string): string => `
  CREATE TRIGGER ${table}_is_append_only BEFORE UPDATE ON ${table}
  BEGIN SELECT RAISE(ABORT, '${table} is append-only'); END;`;

/** After `event`, the visits that `query` gives are out of date. */
export const touches = (name: string, event: string, query: string): string => `
  CREATE TRIGGER ${name} AFTER ${event}
  BEGIN INSERT INTO stale_visit SELECT * FROM (${query}) WHERE true ON CONFLICT DO NOTHING; END;`;
