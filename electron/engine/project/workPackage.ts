// A work package is one SQLite file with a row for each photo: its bytes, and the work on it as JSON.
import Sqlite, { type Database } from 'better-sqlite3';
import { z } from 'zod';
import { ORIGINS, ROLES } from '../../../shared/annotation/layerHead.ts';
import { GRADES } from '../../../shared/grading.ts';
import { decoded, encoded } from '../../../shared/masks/coding.ts';
import { layerTable } from '../../../shared/ownLayers.ts';
import { EYES } from '../../../shared/screening/eye.ts';
import { SPLITS, type Place } from '../formats/datasets/place.ts';
import { ownLayersSchema } from '../formats/layerList.ts';
import { contentHash } from '../formats/photo.ts';
import { withoutMetadata } from '../formats/withoutMetadata.ts';
import { codeOf, Problem } from '../problem.ts';
import { LANDMARKS } from './landmarks.ts';
import { readOriginal, storePhotoBytes, type NewPhoto, type StoredPhoto } from './photoFiles.ts';
import type { PhotoWork } from './photoWork.ts';
import { basisSchema, changeSchema, pointSchema } from './revisionSchema.ts';
import { designSchema } from './studyDesign.ts';

export const PACKAGE_EXTENSION = '.redfree';
/** Format 2 adds a study's parts. A package without any stays at 1, which every Redfree reads. */
const FORMAT = 2;

const person = z.string().min(1).max(200);
const time = z.iso.datetime();
const entrySchema = z.object({
  name: z.string().min(1),
  hash: z.string(),
  /** The hashes of other files that hold the same pixels. */
  aliases: z.array(z.hash('sha256')).max(100).default([]),
  /** Stored because the eye may have come from tags that were stripped from the file. */
  eye: z.enum(EYES).nullable().default(null),
  collection: z.string().nullable(),
  split: z.enum(SPLITS).nullable(),
  ownLayers: ownLayersSchema.default([]),
  assignment: designSchema
    .pick({ blindToModel: true, blindToOthers: true, layers: true })
    .extend({ annotator: person })
    .nullable()
    .default(null),
  comments: z
    .array(
      z.object({
        uid: z.uuid(),
        to: person,
        author: person,
        madeAt: time,
        point: pointSchema,
        text: z.string().max(1000),
        done: z.boolean(),
      }),
    )
    .default([]),
  reads: z.array(
    z.object({
      grader: person,
      stage: z.enum(['first', 'second', 'arbitration', 'imported']),
      verdict: z.literal([...GRADES, 'ungradable', null]),
      edemaRisk: z.literal([0, 1, 2, null]),
      modelVisible: z.boolean(),
      basis: basisSchema,
      madeAt: time,
    }),
  ),
  landmarks: z.array(
    z.object({ kind: z.enum(LANDMARKS), author: person, madeAt: time, point: pointSchema.nullable() }),
  ),
  layers: z.array(
    z.object({
      layer: z.string(),
      role: z.enum(ROLES),
      annotator: person,
      origin: z.enum(ORIGINS),
      revisions: z.array(changeSchema.extend({ author: person, madeAt: time })).min(1),
    }),
  ),
});

type Entry = z.infer<typeof entrySchema>;

export async function photoForPackage(
  folder: string,
  photo: StoredPhoto,
  keepMetadata: boolean,
): Promise<{ bytes: Uint8Array; hash: string }> {
  const original = await readOriginal(folder, photo);
  const bytes = keepMetadata ? original : (await withoutMetadata(original, photo)).bytes;
  return { bytes, hash: contentHash(bytes) };
}

/** Creates the package if it is new. */
export function addToPackage(
  path: string,
  { name, hash, aliases, eye, collection, split, ownLayers, assignment }: Omit<Entry, keyof PhotoWork>,
  bytes: Uint8Array,
  work: PhotoWork,
): void {
  const layers = work.layers.map((layer) => ({ ...layer, revisions: layer.revisions.map(encoded) }));
  const entry: Entry = {
    name,
    hash,
    aliases,
    eye,
    collection,
    split,
    ownLayers,
    assignment,
    ...work,
    layers,
  };
  const db = new Sqlite(path);
  try {
    const format = ownLayers.length + work.comments.length > 0 || assignment ? FORMAT : 1;
    db.pragma(`user_version = ${Math.max(format, Number(db.pragma('user_version', { simple: true })))}`);
    db.exec('CREATE TABLE IF NOT EXISTS entry (id INTEGER PRIMARY KEY, work TEXT, photo BLOB)');
    db.prepare('INSERT INTO entry (work, photo) VALUES (?, ?)').run(JSON.stringify(entry), bytes);
  } finally {
    db.close();
  }
}

function checked<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Problem) throw error;
    // The usual messages for SQLite's codes blame the project's database, but here the package is at fault.
    throw new Problem(
      /^SQLITE_(CANTOPEN|IOERR|BUSY)/.test(codeOf(error) ?? '')
        ? 'The work package cannot be read. Copy it to this machine, and import the copy.'
        : 'The work package is damaged or cut short. Ask for it to be sent again.',
    );
  }
}

function fromPackage<T>(path: string, read: (db: Database) => T): T {
  return checked(() => {
    const db = new Sqlite(path, { readonly: true, fileMustExist: true });
    try {
      db.pragma('trusted_schema = OFF');
      if (Number(db.pragma('user_version', { simple: true })) > FORMAT) {
        throw new Problem('The work package was made by a newer Redfree. Update Redfree to import it.');
      }
      return read(db);
    } finally {
      db.close();
    }
  });
}

export function packageEntries(path: string): number[] {
  return fromPackage(path, (db) => db.prepare<[], number>('SELECT id FROM entry ORDER BY id').pluck().all());
}

export interface Unpacked extends Place, Pick<Entry, 'ownLayers' | 'assignment'> {
  name: string;
  stored: NewPhoto;
  aliases: string[];
  work: PhotoWork;
}

/** Copies one entry's photo into a project's folder, and returns the work on it. */
export async function unpackEntry(path: string, id: number, folder: string): Promise<Unpacked> {
  const { entry, photo } = fromPackage(path, (db) => {
    const row = db.prepare('SELECT work, photo FROM entry WHERE id = ?').get(id);
    const { work, photo } = z.object({ work: z.string(), photo: z.instanceof(Buffer) }).parse(row);
    const entry = entrySchema.parse(JSON.parse(work));
    if (contentHash(photo) !== entry.hash) throw new Error('a photo has been altered');
    const table = layerTable(entry.ownLayers);
    const named = [...entry.layers.map(({ layer }) => layer), ...(entry.assignment?.layers ?? [])];
    if (!named.every((layer) => Object.hasOwn(table, layer))) throw new Error('a layer is not described');
    return { entry, photo };
  });
  const { name, aliases, eye, collection, split, reads, landmarks, comments, ownLayers, assignment } = entry;
  const stored = await storePhotoBytes(folder, photo);
  stored.capture.eye = eye ?? stored.capture.eye;
  const layers = checked(() =>
    entry.layers.map((layer) => ({
      ...layer,
      revisions: layer.revisions.map((revision) => decoded(revision, stored)),
    })),
  );
  return {
    name,
    collection,
    split,
    stored,
    aliases,
    ownLayers,
    assignment,
    work: { reads, landmarks, layers, comments },
  };
}
