// The watched folder's files that have been imported, so that reopening the project neither reads them again nor brings back an erased patient.
import type { Database } from 'better-sqlite3';

export function noteImported(db: Database, state: string): void {
  db.prepare('INSERT INTO watched_file VALUES (?) ON CONFLICT DO NOTHING').run(state);
}

export const wasImported = (db: Database, state: string): boolean =>
  db.prepare('SELECT 1 FROM watched_file WHERE state = ?').get(state) !== undefined;
