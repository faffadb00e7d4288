import type { Database } from 'better-sqlite3';
import type { Patient } from '../formats/capture.ts';
import { dropIfUnused, ensurePatient, PATIENT_COLUMNS } from './patients.ts';

export interface Booking extends Patient {
  date: string | null;
  /** HH:MM. */
  time: string | null;
}

/** Returns whether the booking is new, or has a new time. */
export function addBooking(db: Database, booking: Booking): boolean {
  const id = ensurePatient(db, booking);
  return (
    db
      .prepare(
        `INSERT INTO booking (patient_id, date, time) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET time = excluded.time WHERE excluded.time IS NOT NULL AND time IS NOT excluded.time`,
      )
      .run(id, booking.date ?? '', booking.time).changes > 0
  );
}

/** How many patients have several bookings that lack photos, as they do after a corrected list is imported. */
export function doublyBooked(db: Database): number {
  const byPatient = Map.groupBy(bookedWithoutPhotos(db), ({ identifier }) => identifier);
  return [...byPatient.values()].filter(({ length }) => length > 1).length;
}

export function removeBooking(db: Database, patientId: number, date: string | null): void {
  db.prepare('DELETE FROM booking WHERE patient_id = ? AND date = ?').run(patientId, date ?? '');
  dropIfUnused(db, patientId);
}

/** In the order of the clinic's list. */
export function bookedWithoutPhotos(db: Database): Booking[] {
  return db
    .prepare<[], Booking>(
      `SELECT ${PATIENT_COLUMNS}, nullif(booking.date, '') AS date, time FROM booking JOIN patient ON patient.id = patient_id
       WHERE NOT EXISTS (
         SELECT 1 FROM visit JOIN photo ON visit_id = visit.id
         WHERE visit.patient_id = patient.id AND (booking.date = '' OR visit.date IS NULL OR visit.date = booking.date))
       ORDER BY booking.id`,
    )
    .all();
}

/** The booking that undated photos belong to: the patient's latest by the given day, unless its visit has been read. */
export function bookedDate(db: Database, patientId: number | null, by: string): string | null {
  return (
    db
      .prepare<[number | null, string], string>(
        `SELECT date FROM (SELECT patient_id, date FROM booking WHERE patient_id = ? AND date != '' AND date <= ?
                           ORDER BY date DESC LIMIT 1) latest
         WHERE NOT EXISTS (SELECT 1 FROM visit JOIN signature ON visit_id = visit.id
                           WHERE visit.patient_id = latest.patient_id AND visit.date = latest.date)`,
      )
      .pluck()
      .get(patientId, by) ?? null
  );
}
