import Sqlite, { type Database } from 'better-sqlite3';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { codeOf, messageOf, Problem } from '../problem.ts';
import { migrate } from './migrations.ts';

const DATABASE = 'project.sqlite';
/** Only names the holder. The lock itself is SQLite's, which the system frees even after a crash. */
const HOLDER = 'holder.txt';

export interface Project extends Disposable {
  folder: string;
  db: Database;
}

export function isProject(folder: string): boolean {
  return existsSync(join(folder, DATABASE));
}

function connect(folder: string): Database {
  const db = new Sqlite(join(folder, DATABASE), { timeout: 1000 });
  try {
    // Exclusive before WAL: the log then needs no shared memory, which network shares lack.
    for (const pragma of [
      'locking_mode = EXCLUSIVE',
      'journal_mode = WAL',
      'synchronous = FULL',
      'foreign_keys = ON',
      'temp_store = MEMORY',
    ]) {
      db.pragma(pragma);
    }
    db.exec('BEGIN EXCLUSIVE; COMMIT');
    migrate(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function explain(folder: string, error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (codeOf(error) !== 'SQLITE_BUSY')
    return new Problem(`The project cannot be opened: ${messageOf(error)}.`);
  const holder = existsSync(join(folder, HOLDER))
    ? readFileSync(join(folder, HOLDER), 'utf8')
    : 'another program';
  return new Problem(`The project is open in ${holder}. Close it there first.`);
}

export function openProject(path: string, { create = false } = {}): Project {
  const folder = resolve(path);
  try {
    if (!isProject(folder)) {
      if (!create) throw new Problem(`${folder} is not a Redfree project: it has no ${DATABASE}.`);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (readdirSync(folder).some((name) => !name.startsWith('.'))) {
        throw new Problem(`${folder} already holds other files. A new project needs an empty folder.`);
      }
    }
    const db = connect(folder);
    writeFileSync(join(folder, HOLDER), `Redfree (process ${process.pid} on ${hostname()})`);
    return {
      folder,
      db,
      [Symbol.dispose]() {
        rmSync(join(folder, HOLDER), { force: true });
        db.close();
      },
    };
  } catch (error) {
    throw explain(folder, error);
  }
}
