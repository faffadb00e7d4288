import type { Database } from 'better-sqlite3';
import { localDate } from '../../../shared/calendar.ts';
import { showsRetina } from '../../../shared/findings.ts';
import type { Size } from '../../../shared/geometry.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import { withPartners } from '../../../shared/screening/macula.ts';
import { fieldsKey, standingOf, type Signature, type Standing } from '../../../shared/screening/workflow.ts';
import type { Patient } from '../formats/capture.ts';
import { Problem } from '../problem.ts';
import { bookedDate } from './bookings.ts';
import { patientById } from './patients.ts';
import { signaturesOf } from './signatures.ts';
import { signedHistory, type StoredSignedPhoto } from './signedPhotos.ts';
import { shownPrediction, type Prediction } from './predictions.ts';

export interface Field extends Size {
  id: number;
  name: string;
  takenAt: string | null;
  /** The eye stated by a file, a table or a person. */
  statedEye: Eye | null;
  /** The eye that the model suggests. */
  suggestedEye: Eye | null;
  /** The stated eye, else the suggested one. */
  eye: Eye | null;
  /** True if the same picture is in another visit too. */
  repeated: boolean;
  prediction: Prediction | null;
  /** The reads that were signed on it, here or in another visit. */
  signed: StoredSignedPhoto[];
}

export interface Visit {
  id: number;
  patientId: number | null;
  patient: Patient | null;
  date: string | null;
  /** For a visit with no date: that of its booking. */
  bookedFor: string | null;
  /** A person has grouped it, so it is left out of proposals. */
  confirmed: boolean;
  /** True if the patient or the date on the visit's report changed after a signature. */
  reassigned: boolean;
  /** A random number from 0 to 100 that samples visits for a second read. Drawn once, so that signing again cannot dodge it. */
  lot: number;
  key: string;
  fields: Field[];
  signatures: Signature[];
  standing: Standing;
}

function fieldsOf(db: Database, visitId: number): Field[] {
  type Row = Pick<Field, 'id' | 'name' | 'width' | 'height' | 'takenAt' | 'statedEye'> & {
    repeated: number;
  };
  const fields = db
    .prepare<[number], Row>(
      `SELECT photo.id, name, width, height, taken_at AS takenAt, eye AS statedEye,
         EXISTS (SELECT 1 FROM photo other WHERE other.hash = photo.hash AND other.visit_id != photo.visit_id) AS repeated
       FROM photo
       WHERE visit_id = ? ORDER BY photo.id`,
    )
    .all(visitId)
    .map(({ repeated, ...photo }) => {
      const prediction = shownPrediction(db, photo.id);
      const suggestedEye = prediction && showsRetina(prediction.findings) ? prediction.findings.eye : null;
      return {
        ...photo,
        prediction,
        signed: signedHistory(db, photo.id),
        suggestedEye,
        eye: photo.statedEye ?? suggestedEye,
        repeated: repeated === 1,
      };
    });
  return withPartners(fields);
}

export function getVisit(db: Database, id: number): Visit {
  const row = db
    .prepare<
      [number],
      Pick<Visit, 'patientId' | 'date' | 'lot' | 'key'> & Record<'confirmed' | 'reassigned', number>
    >('SELECT patient_id AS patientId, date, confirmed, reassigned, lot, key FROM visit WHERE id = ?')
    .get(id);
  if (!row) throw new Problem('This visit is no longer in the project.');
  const fields = fieldsOf(db, id);
  const signatures = signaturesOf(db, id);
  // A photo that was signed with no eye stays so, whatever a later model suggests.
  const stated = fieldsKey(fields.map(({ id, statedEye }) => ({ id, eye: statedEye })));
  const lastOnPhotos = Math.max(0, ...fields.map((field) => lastSigned(field)?.signatureId ?? 0));
  const by = localDate(signatures.at(0)?.madeAt ?? Date.now());
  return {
    ...row,
    id,
    confirmed: row.confirmed === 1,
    reassigned: row.reassigned === 1,
    patient: patientById(db, row.patientId),
    bookedFor: row.date === null && row.patientId !== null ? bookedDate(db, row.patientId, by) : null,
    fields,
    signatures,
    standing: standingOf(signatures, stated, lastOnPhotos),
  };
}

export function lastSigned({ signed }: Field): StoredSignedPhoto | undefined {
  return signed.findLast(({ takenBack }) => !takenBack);
}

export function visitIdsOf(db: Database, patientId: number): number[] {
  return db.prepare<[number], number>('SELECT id FROM visit WHERE patient_id = ?').pluck().all(patientId);
}

export function visitIdsOn(db: Database, patientId: number | null, date: string | null): number[] {
  return db
    .prepare<[number | null, string | null], number>(
      'SELECT id FROM visit WHERE patient_id = ? AND date IS ?',
    )
    .pluck()
    .all(patientId, date);
}

export function ownersOf(
  db: Database,
  photoId: number,
): { visit: number; patient: number | null } | undefined {
  return db
    .prepare<[number], { visit: number; patient: number | null }>(
      'SELECT visit.id AS visit, patient_id AS patient FROM photo JOIN visit ON visit.id = visit_id WHERE photo.id = ?',
    )
    .get(photoId);
}

export function photosOfPatient(db: Database, patientId: number): number[] {
  return db
    .prepare<[number], number>(
      'SELECT photo.id FROM photo JOIN visit ON visit.id = visit_id WHERE patient_id = ?',
    )
    .pluck()
    .all(patientId);
}

/** A visit that lost all its photos is kept only for its signatures, and is not shown. */
export function hasPhotos(db: Database, visitId: number): boolean {
  return db.prepare('SELECT 1 FROM photo WHERE visit_id = ?').get(visitId) !== undefined;
}

export function hasPhoto(db: Database, photoId: number): boolean {
  return db.prepare('SELECT 1 FROM photo WHERE id = ?').get(photoId) !== undefined;
}

export function visitIdOf(db: Database, photoId: number): number {
  const id = db.prepare<[number], number>('SELECT visit_id FROM photo WHERE id = ?').pluck().get(photoId);
  if (id === undefined) throw new Problem('This photo is not in the project.');
  return id;
}

export const fieldOf = (db: Database, photoId: number): Field | undefined =>
  fieldsOf(db, visitIdOf(db, photoId)).find(({ id }) => id === photoId);

export function previousVisit(db: Database, { patientId, date }: Visit): Visit | null {
  const id = db
    .prepare<[number | null, string | null], number>(
      'SELECT id FROM visit WHERE patient_id = ? AND date < ? AND id IN (SELECT visit_id FROM photo) ORDER BY date DESC LIMIT 1',
    )
    .pluck()
    .get(patientId, date);
  return id === undefined ? null : getVisit(db, id);
}
