// An export carries a photo without its metadata, and so under another hash. These are a photo's other hashes.
import type { Database } from 'better-sqlite3';

interface Hashed {
  id: number;
  hash: string;
}

/** For every photo of that file, since copies under other names have the same pixels. */
export function addAliases(db: Database, { hash }: Hashed, aliases: readonly string[]): void {
  const insert = db.prepare('INSERT OR IGNORE INTO photo_alias SELECT ?, id FROM photo WHERE hash = ?');
  for (const alias of aliases) if (alias !== hash) insert.run(alias, hash);
}

/** The photo's own hash, then its aliases. */
export function hashesOf(db: Database, { id, hash }: Hashed): string[] {
  return [
    hash,
    ...db.prepare<[number], string>('SELECT hash FROM photo_alias WHERE photo_id = ?').pluck().all(id),
  ];
}
