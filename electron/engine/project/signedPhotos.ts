// These rows hold no free text and no patient, so they can outlive a signature that is erased with another patient.
import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { FINDING_KEYS } from '../../../shared/screening/protocols/index.ts';
import type { SignedPhoto } from '../../../shared/screening/signedPhotos.ts';

export interface StoredSignedPhoto extends SignedPhoto {
  /** What the model said of the photo when it was signed. */
  predictionId: number | null;
  /** The final read's other cause for referral. It is read from the signature, and so disappears when that is erased. */
  cause: string;
}

const metSchema = z.array(z.enum(FINDING_KEYS));

export function addSignedPhoto(db: Database, row: Omit<StoredSignedPhoto, 'cause'>): void {
  db.prepare(
    `INSERT INTO signed_photo (photo_id, signature_id, grader, made_at, final_id, met, taken_back, prediction_id)
     VALUES (:photoId, :signatureId, :grader, :madeAt, :finalId, :met, :takenBack, :predictionId)`,
  ).run({ ...row, met: JSON.stringify(row.met), takenBack: Number(row.takenBack) });
}

/** Oldest first, from every visit that the photo has been in. */
export function signedHistory(db: Database, photoId: number): StoredSignedPhoto[] {
  return db
    .prepare<[number], Omit<StoredSignedPhoto, 'met' | 'takenBack'> & { met: string; takenBack: number }>(
      `SELECT photo_id AS photoId, signature_id AS signatureId, grader, made_at AS madeAt, final_id AS finalId, met,
         taken_back AS takenBack, prediction_id AS predictionId,
         (SELECT coalesce(group_concat(DISTINCT nullif(trim(content ->> '$.read.otherReferral'), '')), '') FROM signature
          WHERE final_id IS NOT NULL AND signature.id IN (signature_id, final_id)) AS cause
       FROM signed_photo WHERE photo_id = ? ORDER BY signature_id`,
    )
    .all(photoId)
    .map((row) => ({ ...row, met: metSchema.parse(JSON.parse(row.met)), takenBack: row.takenBack === 1 }));
}
