// The records that go when a patient is erased.
import type { Database } from 'better-sqlite3';
import { forgetRefusedFiles } from './photos.ts';

/** A patient, a visit that has none, or a visit together with its patient. */
export interface Erasure {
  patientId: number | null;
  visitId: number | null;
}

const THEIR_VISITS = 'SELECT id FROM visit WHERE id = :visitId OR patient_id = :patientId';
const THEIR_PHOTOS = `SELECT id FROM photo WHERE visit_id IN (${THEIR_VISITS})`;
/** Signatures on any of the patient's photos, in whichever visit: their text may identify the patient. */
const SIGNED_ON_THEIRS = `SELECT signature_id FROM signed_photo WHERE photo_id IN (${THEIR_PHOTOS})`;

export function photosOf(db: Database, whom: Erasure): number[] {
  return db.prepare<[Erasure], number>(THEIR_PHOTOS).pluck().all(whom);
}

export function deleteRecords(db: Database, whom: Erasure): void {
  for (const sql of [
    // Another patient's report may have been issued from such a signature, so that visit's next report is an amendment.
    `UPDATE visit SET reassigned = 1 WHERE id IN (SELECT visit_id FROM signature WHERE id IN (
       SELECT signature_id FROM signed_photo WHERE final_id IS NOT NULL AND photo_id IN (${THEIR_PHOTOS})))`,
    `DELETE FROM signature WHERE id IN (${SIGNED_ON_THEIRS})`,
    `DELETE FROM unsigned_read WHERE EXISTS (
       SELECT 1 FROM (${THEIR_PHOTOS}) theirs WHERE instr(',' || (content ->> 'fields'), ',' || theirs.id || ' '))`,
    `DELETE FROM visit WHERE id IN (${THEIR_VISITS})`,
    'DELETE FROM patient WHERE id = :patientId',
  ])
    db.prepare(sql).run(whom);
  // Both hold file names, which can name the patient.
  forgetRefusedFiles(db);
  db.exec('DELETE FROM job');
}

/** Deleted rows linger in free pages until the file is rewritten. */
export function dropFreePages(db: Database): void {
  db.exec('VACUUM');
}
