import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { renameSync } from '../formats/atomicFiles.ts';
import { codeOf, messageOf, Problem } from '../problem.ts';
import { describeHolder, heldElsewhere, hold, refuseIfHeldElsewhere, release, RENEW_MS } from './holder.ts';
import { migrate, MIGRATIONS, type Migration } from './migrations.ts';
import { LRUCache } from 'lru-cache';
import { personKey } from '../../../shared/people.ts';

export const DATABASE = 'project.sqlite';
/** Holds the database as it was before each migration. */
export const BACKUPS = 'backups';

export interface Project extends Disposable {
  folder: string;
  db: Database;
  /** Throws, and stops all writing, if another machine has taken the project or a sync has replaced its database. */
  checkStillHeld: () => void;
}

export function isProject(folder: string): boolean {
  return existsSync(join(folder, DATABASE));
}

export const isSound = (db: Database): boolean =>
  db.pragma('integrity_check(1)', { simple: true }) === 'ok' &&
  !db.pragma('foreign_key_check', { simple: true });

function backUp(db: Database, folder: string, format: number): void {
  const path = join(folder, BACKUPS, `format-${format}.sqlite`);
  mkdirSync(join(folder, BACKUPS), { recursive: true });
  rmSync(`${path}.new`, { force: true });
  db.prepare('VACUUM INTO ?').run(`${path}.new`);
  renameSync(`${path}.new`, path);
}

/** A statement's memory is freed only between turns of the event loop, so a long loop that prepared its own would run out. */
function reuseStatements(db: Database): void {
  const prepare = db.prepare.bind(db);
  const statements = new LRUCache<string, Statement>({ max: 500, memoMethod: (sql) => prepare(sql) });
  db.prepare = ((sql: string) => {
    const statement = statements.memo(sql);
    return statement.reader ? statement.pluck(false).raw(false) : statement;
  }) as Database['prepare'];
}

function connect(folder: string, migrations: readonly Migration[]): Database {
  const db = new Sqlite(join(folder, DATABASE), { timeout: 1000 });
  try {
    // No write-ahead log: between commits the one file holds everything, so a sync or a copy never parts it from its work.
    for (const pragma of [
      'locking_mode = EXCLUSIVE',
      'journal_mode = TRUNCATE',
      'synchronous = FULL',
      'fullfsync = ON',
      'foreign_keys = ON',
      'temp_store = MEMORY',
    ]) {
      db.pragma(pragma);
    }
    reuseStatements(db);
    db.function('person_key', { deterministic: true }, personKey);
    db.exec('BEGIN EXCLUSIVE; COMMIT');
    migrate(db, migrations, (format) => backUp(db, folder, format));
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function held(folder: string, db: Database): Project {
  const identity = (): bigint | undefined =>
    statSync(join(folder, DATABASE), { bigint: true, throwIfNoEntry: false })?.ino;
  const opened = identity();
  let lost = false;
  function checkStillHeld(): void {
    lost ||= heldElsewhere(folder) || identity() !== opened;
    if (!lost) return;
    db.pragma('query_only = ON');
    throw new Problem(
      'The project has been moved, or opened on another machine. Nothing more is saved here: close it, and open it again.',
    );
  }
  hold(folder);
  const renewal = setInterval(() => {
    try {
      checkStillHeld();
      hold(folder);
    } catch {
      // The next write will hit the same error and report it.
    }
  }, RENEW_MS).unref();
  // Ctrl+C ends a command without closing its project, and other machines must not be kept waiting.
  const letGo = (): void => release(folder);
  process.on('exit', letGo);
  return {
    folder,
    db,
    checkStillHeld,
    [Symbol.dispose]() {
      clearInterval(renewal);
      process.off('exit', letGo);
      try {
        letGo();
      } finally {
        db.close();
      }
    },
  };
}

export function openProject(path: string, { create = false, migrations = MIGRATIONS } = {}): Project {
  const folder = resolve(path);
  try {
    if (!isProject(folder)) {
      if (!create) throw new Problem(`${folder} is not a Redfree project: it has no ${DATABASE}.`);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (readdirSync(folder).some((name) => !name.startsWith('.'))) {
        throw new Problem(`${folder} already holds other files. A new project needs an empty folder.`);
      }
    } else accessSync(join(folder, DATABASE), constants.W_OK);
    // SQLite would open a read-only project, and fail only at the first write.
    accessSync(folder, constants.W_OK);
    refuseIfHeldElsewhere(folder);
    return held(folder, connect(folder, migrations));
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem(
      codeOf(error) === 'SQLITE_BUSY'
        ? `The project is open in ${describeHolder(folder)}. Close it there first.`
        : `The project cannot be opened: ${messageOf(error)}`,
    );
  }
}
