import type { Database } from 'better-sqlite3';
import { FACTS, type Facts } from '../../../shared/columns.ts';

/** The latest word on each. */
export function factsOf(db: Database, photoId: number): Facts {
  const rows = db
    .prepare<[number], { fact: string; holds: number }>(
      'SELECT fact, holds FROM imported_fact WHERE photo_id = ? ORDER BY id',
    )
    .all(photoId);
  return Object.fromEntries(rows.map(({ fact, holds }) => [fact, holds === 1]));
}

/** Returns whether any was new. */
export function addFacts(db: Database, photoId: number, facts: Facts): boolean {
  const known = factsOf(db, photoId);
  const fresh = FACTS.filter((fact) => fact in facts && facts[fact] !== known[fact]);
  const insert = db.prepare('INSERT INTO imported_fact (photo_id, fact, holds, made_at) VALUES (?, ?, ?, ?)');
  for (const fact of fresh) insert.run(photoId, fact, Number(facts[fact]), new Date().toISOString());
  return fresh.length > 0;
}
