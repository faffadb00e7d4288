import type { Database } from 'better-sqlite3';

/** Makes changes to see what comes of them, and takes them all back. */
export function dryRun<T>(db: Database, work: () => T): T {
  db.exec('SAVEPOINT dry_run');
  try {
    return work();
  } finally {
    db.exec('ROLLBACK TO dry_run; RELEASE dry_run');
  }
}
