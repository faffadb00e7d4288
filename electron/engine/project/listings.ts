// The rows that the lists are ordered, filtered and counted by. Triggers mark the visits whose rows are out of date.
import type { Database } from 'better-sqlite3';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Loose } from '../../../shared/screening/grouping.ts';
import type { Standing } from '../../../shared/screening/workflow.ts';
import { fileName } from '../../../shared/words.ts';

export interface VisitListing {
  id: number;
  status: Standing['status'];
  /** The person keys of the graders who have read the visit, while it is not final. */
  readers: string[];
  risk: number;
  referred: boolean;
  flagged: boolean;
  identifier: string;
  date: string;
  /** The text that a search matches against. */
  words: string;
}

export interface PhotoListing {
  id: number;
  name: string;
  risk: number;
  graded: boolean;
  model: string;
  eye: Eye | null;
  /** True if the photo is unplaced, and so can be proposed for a visit. */
  loose: boolean;
  /** The file's name, and on a second line the patient. */
  words: string;
}

/** Patient 9 comes before patient 10. */
const naturalOrder = (name: string): string =>
  name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(24, '0'));

const searchable = (text: string): string => text.normalize().toLowerCase();

/** The words of a search, and the conditions that a row holds them all. */
export function searchFor(
  search: string,
  within = 'words',
): { words: string[]; conditions: string[]; values: object } {
  const words = searchable(search)
    .split(/[\s\0]+/)
    .filter(Boolean);
  return {
    words,
    conditions: words.map((_, i) => `instr(${within}, :word${i})`),
    values: Object.fromEntries(words.map((word, i) => [`word${i}`, word])),
  };
}

export function saveVisitListing(db: Database, row: VisitListing): void {
  db.prepare('INSERT INTO visit_listing VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)').run(
    row.id,
    row.status,
    JSON.stringify(row.readers),
    row.risk,
    Number(row.referred),
    Number(row.flagged),
    naturalOrder(row.identifier),
    row.date,
    searchable(row.words),
  );
}

export function savePhotoListing(db: Database, row: PhotoListing): void {
  db.prepare('DELETE FROM photo_listing WHERE id = ?').run(row.id);
  db.prepare('INSERT INTO photo_listing VALUES (?, ?, ?, ?, ?, ?, ?, ?)').run(
    row.id,
    row.risk,
    Number(row.graded),
    row.model,
    row.eye,
    Number(row.loose),
    naturalOrder(fileName(row.name)),
    searchable(row.words),
  );
}

/** Removes the listing of each visit that is out of date, and has `list` save it anew. */
export function relistStale(db: Database, list: (visitId: number) => void): void {
  const stale = db.prepare<[], number>('SELECT visit_id FROM stale_visit').pluck().all();
  if (stale.length === 0) return;
  db.transaction(() => {
    for (const id of stale) {
      db.prepare('DELETE FROM visit_listing WHERE id = ?').run(id);
      list(id);
    }
    db.exec('DELETE FROM stale_visit');
  })();
}

/** The search index only marks what is deleted, until it is rebuilt. */
export function rebuildSearch(db: Database): void {
  db.exec("INSERT INTO visit_search (visit_search) VALUES ('rebuild')");
}

/** The latest photos that nobody has placed in a visit, oldest first. */
export function loosePhotos(db: Database, limit: number): (Loose & { statedEye: Eye | null })[] {
  return db
    .prepare<[number], Loose & { statedEye: Eye | null }>(
      `SELECT id, name, taken_at AS takenAt, photo_listing.eye, photo.eye AS statedEye
       FROM photo_listing JOIN photo USING (id) WHERE loose ORDER BY id DESC LIMIT ?`,
    )
    .all(limit)
    .reverse();
}
