import type { Database } from 'better-sqlite3';
import { rmSync } from 'node:fs';
import { posix } from 'node:path';
import type { FoundFile } from '../formats/folders.ts';
import { Problem } from '../problem.ts';
import { originalPath, viewPath, type NewPhoto, type StoredPhoto } from './photoFiles.ts';
import type { Place } from '../formats/datasets/place.ts';
import { nameHints } from '../../../shared/screening/nameHints.ts';
import { copiesAmong } from '../imaging/fingerprint.ts';

export interface PhotoRecord extends StoredPhoto, Place {
  id: number;
  name: string;
}

export interface RefusedFile {
  name: string;
  reason: string;
}

type Row = Omit<PhotoRecord, 'displayable'> & { displayable: number };

const COLUMNS = 'id, name, hash, format, displayable, width, height, collection, split';
const fromRow = (row: Row): PhotoRecord => ({ ...row, displayable: row.displayable === 1 });

export function getPhoto(db: Database, id: number): PhotoRecord {
  const row = db.prepare<[number], Row>(`SELECT ${COLUMNS} FROM photo WHERE id = ?`).get(id);
  if (!row) throw new Problem('This photo is not in the project.');
  return fromRow(row);
}

/** Photos whose file has one of these hashes, or had it before or after losing its metadata. */
export function photosWithContent(db: Database, ...hashes: string[]): PhotoRecord[] {
  const among = 'hash IN (SELECT value FROM json_each(:hashes))';
  return db
    .prepare<[{ hashes: string }], Row>(
      `SELECT ${COLUMNS} FROM photo WHERE ${among} OR id IN (SELECT photo_id FROM photo_alias WHERE ${among}) ORDER BY id`,
    )
    .all({ hashes: JSON.stringify(hashes) })
    .map(fromRow);
}

/** Removes the copy that an import stored, if it proved to be a photo that the project holds in another file. */
export function discardUnusedCopy(db: Database, folder: string, stored: StoredPhoto): void {
  if (db.prepare('SELECT 1 FROM photo WHERE hash = ?').get(stored.hash)) return;
  for (const path of [originalPath(folder, stored), viewPath(folder, stored, 'thumbnail')])
    rmSync(path, { force: true });
}

/** Fills in what is not known yet. An import never changes a split, or a test photo could become a training one. */
export function placePhoto(db: Database, id: number, { collection, split }: Place): void {
  db.prepare(
    'UPDATE photo SET collection = coalesce(collection, ?), split = coalesce(split, ?) WHERE id = ?',
  ).run(collection, split, id);
}

export function saveSplit(db: Database, id: number, split: Place['split']): void {
  db.prepare('UPDATE photo SET split = ? WHERE id = ?').run(split, id);
}

export function allPhotos(db: Database): PhotoRecord[] {
  return db.prepare<[], Row>(`SELECT ${COLUMNS} FROM photo ORDER BY id`).all().map(fromRow);
}

/**
 * The same content under the same file name is the same photo, whatever its folder. A file gets a new row if its name
 * differs, or if another file has `claimed` the matching row, since it may belong to another patient.
 */
export function addPhoto(
  db: Database,
  { name }: Pick<FoundFile, 'name'>,
  photo: StoredPhoto & Partial<NewPhoto>,
  claimed: ReadonlySet<number> = new Set(),
): { id: number; added: boolean } {
  const same = photosWithContent(db, photo.hash).filter(
    (other) => !claimed.has(other.id) && posix.basename(other.name) === posix.basename(name),
  );
  const known = same.find((other) => other.name === name) ?? same.at(0);
  if (known) return { id: known.id, added: false };
  const { capture, displayable, fingerprint, ...stored } = photo;
  const hints = nameHints(name);
  return db.transaction(() => {
    const visit = db
      .prepare('INSERT INTO visit (date) VALUES (?)')
      .run(capture?.date ?? hints.date).lastInsertRowid;
    const { lastInsertRowid } = db
      .prepare(
        `INSERT INTO photo (visit_id, eye, name, hash, format, displayable, width, height, fingerprint, taken_at, camera, imported_at)
         VALUES (:visit, :eye, :name, :hash, :format, :displayable, :width, :height, :fingerprint, :takenAt, :camera, :now)`,
      )
      .run({
        ...stored,
        visit,
        name,
        fingerprint,
        eye: capture?.eye ?? hints.eye,
        takenAt: capture?.takenAt,
        camera: capture?.camera,
        displayable: Number(displayable),
        now: new Date().toISOString(),
      });
    return { id: Number(lastInsertRowid), added: true };
  })();
}

/** Pairs of photos that show one picture, in the same file or in another size or format. */
export function copyPairs(db: Database): [number, number][] {
  const photos = db
    .prepare<[], { id: number; hash: string; fingerprint: Buffer | null }>(
      'SELECT id, hash, fingerprint FROM photo ORDER BY id',
    )
    .all();
  const files = [...Map.groupBy(photos, ({ hash }) => hash).values()];
  const printed = files.flatMap(([{ id, fingerprint }]) => (fingerprint ? [{ id, fingerprint }] : []));
  return [
    ...files.flatMap(([first, ...same]) => same.map((other) => [first, other])),
    ...copiesAmong(printed),
  ].map(([a, b]) => [a.id, b.id]);
}

export function refuseFile(db: Database, { path, name }: FoundFile, reason: string): void {
  db.prepare('INSERT OR REPLACE INTO refused_file (path, name, reason) VALUES (?, ?, ?)').run(
    path,
    name,
    reason,
  );
}

export function forgetRefusal(db: Database, path: string): void {
  db.prepare('DELETE FROM refused_file WHERE path = ?').run(path);
}

export function refusedFiles(db: Database): RefusedFile[] {
  return db.prepare<[], RefusedFile>('SELECT DISTINCT name, reason FROM refused_file ORDER BY rowid').all();
}

export function forgetRefusedFiles(db: Database): void {
  db.exec('DELETE FROM refused_file');
}

/** Omits photos that are no longer in the project. */
export function photoNames(db: Database, ids: readonly number[]): Map<number, string> {
  return new Map(
    db
      .prepare<[string], [number, string]>(
        'SELECT id, name FROM photo WHERE id IN (SELECT value FROM json_each(?))',
      )
      .raw()
      .all(JSON.stringify(ids)),
  );
}
