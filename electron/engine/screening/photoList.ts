import type { Database } from 'better-sqlite3';
import { sum } from 'd3-array';
import { updateListings } from './listings.ts';
import { UP_NEXT } from './visitList.ts';

export interface PhotoPage {
  /** Riskiest first. */
  ids: number[];
  /** The first that nobody has graded, even if they lie beyond `ids`. */
  upNext: number[];
  /** `waiting` lack a prediction by the given models, and `unseen` by any. */
  counts: Record<'all' | 'graded' | 'waiting' | 'unseen', number>;
}

export function photoPage(db: Database, limit: number, model: string): PhotoPage {
  updateListings(db);
  const first = (where: string, count: number): number[] =>
    db
      .prepare<[number], number>(`SELECT id FROM photo_listing WHERE ${where} ORDER BY risk DESC, id LIMIT ?`)
      .pluck()
      .all(count);
  const rows = db
    .prepare<[], { graded: number; model: string; count: number }>('SELECT * FROM photo_tally')
    .all();
  const count = (test: (row: (typeof rows)[number]) => unknown): number =>
    sum(rows.filter(test), (row) => row.count);
  return {
    ids: first('true', limit),
    upNext: first('NOT graded', UP_NEXT),
    counts: {
      all: count(() => true),
      graded: count((row) => row.graded),
      waiting: count((row) => row.model !== model),
      unseen: count((row) => row.model === ''),
    },
  };
}
