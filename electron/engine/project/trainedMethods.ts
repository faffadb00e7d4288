// Each method keeps what its latest study trained, as the files that an export would hold.
import type { Database } from 'better-sqlite3';
import type { MethodName } from '../../../shared/methods.ts';
import type { Files } from '../methods/method.ts';

export function saveMethodFiles(db: Database, method: MethodName, files: Files): void {
  db.prepare('DELETE FROM method_file WHERE method = ?').run(method);
  for (const [name, content] of Object.entries(files))
    db.prepare('INSERT INTO method_file VALUES (?, ?, ?)').run(method, name, content);
}

export function isTrained(db: Database, method: MethodName): boolean {
  return db.prepare('SELECT 1 FROM method_file WHERE method = ?').get(method) !== undefined;
}

export function methodFilesOf(db: Database, method: MethodName): Files | null {
  const rows = db
    .prepare<[string], [string, Buffer]>('SELECT name, content FROM method_file WHERE method = ?')
    .raw()
    .all(method);
  return rows.length > 0 ? Object.fromEntries(rows) : null;
}

/** The graph holds a row of features for each photo, and does not say whose. */
export function forgetGraph(db: Database): void {
  saveMethodFiles(db, 'grml', {});
}
