import type { Database } from 'better-sqlite3';
import type { Patient } from '../formats/capture.ts';
import { folded } from '../formats/table.ts';
import { Problem } from '../problem.ts';

export interface Booking extends Patient {
  date: string | null;
  /** HH:MM. */
  time: string | null;
}

const COLUMNS = 'identifier, name, birth_date AS birthDate';

export function patientById(db: Database, id: number | null): Patient | null {
  return db.prepare<[number | null], Patient>(`SELECT ${COLUMNS} FROM patient WHERE id = ?`).get(id) ?? null;
}

/** Names match in any order and case, since DICOM puts the family name first and clinic lists often do not. */
function sameName(a: string, b: string): boolean {
  const words = (name: string): string[] =>
    name
      .split(/[\s,^]+/)
      .map(folded)
      .filter(Boolean);
  const [fewer, more] = [words(a), words(b)].sort((x, y) => x.length - y.length);
  return fewer.every((word) => more.includes(word));
}

/** Finds or adds a patient. One identifier with two names or birth dates may be two people, and is refused. */
export function ensurePatient(db: Database, { identifier, name, birthDate }: Patient): number {
  const known = db
    .prepare<[string], Patient & { id: number }>(`SELECT id, ${COLUMNS} FROM patient WHERE identifier = ?`)
    .get(identifier);
  if (!known) {
    return Number(
      db
        .prepare('INSERT INTO patient (identifier, name, birth_date) VALUES (?, ?, ?)')
        .run(identifier, name, birthDate).lastInsertRowid,
    );
  }
  if (
    (name && known.name && !sameName(name, known.name)) ||
    (birthDate && known.birthDate && birthDate !== known.birthDate)
  ) {
    throw new Problem(`Patient ${identifier} is already in the project with another name or date of birth.`);
  }
  if ((name && !known.name) || (birthDate && !known.birthDate))
    db.prepare('UPDATE patient SET name = ?, birth_date = ? WHERE id = ?').run(
      known.name ?? name,
      known.birthDate ?? birthDate,
      known.id,
    );
  return known.id;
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

/** In the order of the clinic's list. */
export function bookedWithoutPhotos(db: Database): Booking[] {
  return db
    .prepare<[], Booking>(
      `SELECT ${COLUMNS}, nullif(booking.date, '') AS date, time FROM booking JOIN patient ON patient.id = patient_id
       WHERE NOT EXISTS (
         SELECT 1 FROM visit JOIN photo ON visit_id = visit.id
         WHERE visit.patient_id = patient.id AND (booking.date = '' OR visit.date IS NULL OR visit.date = booking.date))
       ORDER BY booking.id`,
    )
    .all();
}

/** Those of the identifiers that have photos other than these. */
export function knownPatients(
  db: Database,
  identifiers: readonly string[],
  photoIds: readonly number[],
): string[] {
  return db
    .prepare<[string, string], string>(
      `SELECT DISTINCT identifier FROM patient JOIN visit ON patient.id = patient_id JOIN photo ON visit.id = visit_id
       WHERE identifier IN (SELECT value FROM json_each(?)) AND photo.id NOT IN (SELECT value FROM json_each(?))`,
    )
    .pluck()
    .all(JSON.stringify(identifiers), JSON.stringify(photoIds));
}
