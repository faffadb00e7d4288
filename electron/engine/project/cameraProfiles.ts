// What a project knows of each camera's dust. Predictions record which profile they were made with.
import type { Database } from 'better-sqlite3';
import type { Size } from '../../../shared/geometry.ts';
import { profileSchema } from '../formats/analysisSchemas.ts';
import type { CameraProfile } from '../imaging/dust.ts';

export interface CameraRecord {
  /** The id of the newest photo when the camera was last examined for dust. */
  upTo: number;
  /** Whether there were enough different eyes to tell. */
  known: boolean;
  profile: CameraProfile | null;
}

export function cameraRecord(db: Database, { width, height }: Size): CameraRecord {
  const row = db
    .prepare<[number, number], { upTo: number; known: number; profile: string }>(
      'SELECT up_to AS upTo, known, profile FROM camera WHERE width = ? AND height = ?',
    )
    .get(width, height);
  const profile = row ? profileSchema.nullable().parse(JSON.parse(row.profile)) : null;
  return { upTo: row?.upTo ?? 0, known: row?.known === 1, profile };
}

export function saveCamera(
  db: Database,
  { width, height }: Size,
  { upTo, known, profile }: CameraRecord,
): void {
  db.prepare('INSERT OR REPLACE INTO camera VALUES (?, ?, ?, ?, ?)').run(
    width,
    height,
    upTo,
    Number(known),
    JSON.stringify(profile),
  );
}

/** A photo as a worker needs it for analysis. */
export const withProfile = <Photo extends Size>(
  db: Database,
  photo: Photo,
): Photo & Pick<CameraRecord, 'profile'> => ({
  ...photo,
  profile: cameraRecord(db, photo).profile,
});

/** Newest first. `eye` is set where the patient and the side are both known. */
export function photosOfCamera(
  db: Database,
  { width, height }: Size,
  after: number,
  most: number,
): { id: number; eye: string | null }[] {
  return db
    .prepare<number[], { id: number; eye: string | null }>(
      `SELECT photo.id, patient_id || ' ' || eye AS eye FROM photo JOIN visit ON visit.id = visit_id
       WHERE width = ? AND height = ? AND photo.id > ? ORDER BY photo.id DESC LIMIT ?`,
    )
    .all(width, height, after, most);
}
