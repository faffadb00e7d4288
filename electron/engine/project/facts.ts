import type { Database } from 'better-sqlite3';
import { FACTS, type Facts } from '../../../shared/columns.ts';

/** The latest value of each fact. */
export function factsOf(db: Database, photoId: number): Facts {
  const rows = db
    .prepare<[number], { fact: string; holds: number }>(
      'SELECT fact, holds FROM imported_fact WHERE photo_id = ? ORDER BY id',
    )
    .all(photoId);
  return Object.fromEntries(rows.map(({ fact, holds }) => [fact, holds === 1]));
}

/** When a table last said something new about the photo's other diseases; empty if none has. */
export function diseasesImportedAt(db: Database, photoId: number): string {
  return (
    db
      .prepare<[number], string | null>(
        "SELECT max(made_at) FROM imported_fact WHERE photo_id = ? AND fact != 'good_quality'",
      )
      .pluck()
      .get(photoId) ?? ''
  );
}

/** Returns whether any was new. */
export function addFacts(db: Database, photoId: number, facts: Facts): boolean {
  const known = factsOf(db, photoId);
  const fresh = FACTS.filter((fact) => fact in facts && facts[fact] !== known[fact]);
  const insert = db.prepare('INSERT INTO imported_fact (photo_id, fact, holds, made_at) VALUES (?, ?, ?, ?)');
  for (const fact of fresh) insert.run(photoId, fact, Number(facts[fact]), new Date().toISOString());
  return fresh.length > 0;
}
