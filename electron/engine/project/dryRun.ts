import type { Database } from 'better-sqlite3';

/** Runs `work` for its result, then rolls back all its changes. */
export function dryRun<T>(db: Database, work: () => T): T {
  db.exec('SAVEPOINT dry_run');
  try {
    return work();
  } finally {
    db.exec('ROLLBACK TO dry_run; RELEASE dry_run');
  }
}
