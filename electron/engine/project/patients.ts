import type { Database } from 'better-sqlite3';
import type { Patient } from '../formats/capture.ts';
import { folded } from '../formats/table.ts';
import { Problem } from '../problem.ts';

export type StoredPatient = Patient & { id: number };

export const PATIENT_COLUMNS = 'identifier, name, birth_date AS birthDate, issuer';

export function patientById(db: Database, id: number | null): Patient | null {
  return (
    db.prepare<[number | null], Patient>(`SELECT ${PATIENT_COLUMNS} FROM patient WHERE id = ?`).get(id) ??
    null
  );
}

function inAnyCase(db: Database, identifier: string): StoredPatient[] {
  return db
    .prepare<[string], StoredPatient>(
      `SELECT id, ${PATIENT_COLUMNS} FROM patient WHERE identifier = ? COLLATE NOCASE`,
    )
    .all(identifier);
}

export function findPatient(db: Database, identifier: string): StoredPatient | undefined {
  return inAnyCase(db, identifier).find((patient) => patient.identifier === identifier);
}

export function getPatient(db: Database, identifier: string): StoredPatient {
  const patient = findPatient(db, identifier);
  if (!patient) throw new Problem('This patient is no longer in the project.');
  return patient;
}

/** Names match in any order and case, since DICOM puts the family name first and clinic lists often do not. */
function sameName(a: string, b: string): boolean {
  const words = (name: string): string[] =>
    name
      .split(/[\s,^=]+/)
      .map(folded)
      .filter(Boolean);
  const [fewer, more] = [words(a), words(b)].sort((x, y) => x.length - y.length);
  // Chinese, Japanese and Korean names are usually written without a space.
  return fewer.every((word) => more.includes(word)) || fewer.join('') === more.join('');
}

/** The other records that may be of the same person. */
export function namesakesOf(db: Database, id: number | null): Patient[] {
  const { name, birthDate } = patientById(db, id) ?? {};
  if (!name) return [];
  return db
    .prepare<[object], Patient>(
      `SELECT ${PATIENT_COLUMNS} FROM patient WHERE id != :id AND coalesce(birth_date = :birthDate, 1)`,
    )
    .all({ id, birthDate })
    .filter((other) => other.name && sameName(name, other.name));
}

function refuseLookalike(db: Database, identifier: string, ownId?: number): void {
  const other = inAnyCase(db, identifier).find(({ id }) => id !== ownId);
  if (other?.identifier === identifier)
    throw new Problem(
      `Patient ${identifier} is already in the project. To join two records, move the visits there.`,
    );
  if (other) {
    throw new Problem(
      `${identifier} differs only in capital letters from patient ${other.identifier}. If they are one person, use ${other.identifier}.`,
    );
  }
}

/** Finds or adds a patient. One identifier with two names, birth dates or issuers may be two people, and is refused. */
export function ensurePatient(db: Database, { identifier, name, birthDate, issuer = null }: Patient): number {
  const known = findPatient(db, identifier);
  if (!known) {
    refuseLookalike(db, identifier);
    return Number(
      db
        .prepare('INSERT INTO patient (identifier, name, birth_date, issuer) VALUES (?, ?, ?, ?)')
        .run(identifier, name, birthDate, issuer).lastInsertRowid,
    );
  }
  const differs =
    (name && known.name && !sameName(name, known.name) && 'name') ||
    (birthDate && known.birthDate && birthDate !== known.birthDate && 'date of birth');
  if (differs)
    throw new Problem(
      `Patient ${identifier} already has another ${differs}. If that one is wrong, correct it under Intake → Details.`,
    );
  if (issuer && known.issuer && folded(issuer) !== folded(known.issuer)) {
    throw new Problem(
      `Patient ${identifier} is already in the project with an identifier from ${known.issuer}, and this one is from ${issuer}.`,
    );
  }
  if ((name && !known.name) || (birthDate && !known.birthDate) || (issuer && !known.issuer))
    db.prepare('UPDATE patient SET name = ?, birth_date = ?, issuer = ? WHERE id = ?').run(
      known.name ?? name,
      known.birthDate ?? birthDate,
      known.issuer ?? issuer,
      known.id,
    );
  return known.id;
}

/** Reports that were signed under the old details are amended by this. */
export function correctPatient(
  db: Database,
  known: StoredPatient,
  { identifier, name, birthDate }: Patient,
): void {
  if (identifier !== known.identifier) refuseLookalike(db, identifier, known.id);
  db.prepare('UPDATE patient SET identifier = ?, name = ?, birth_date = ? WHERE id = ?').run(
    identifier,
    name,
    birthDate,
    known.id,
  );
  db.prepare(
    'UPDATE visit SET reassigned = 1 WHERE patient_id = ? AND id IN (SELECT visit_id FROM signature)',
  ).run(known.id);
}

/** A mistyped identifier must not linger with nothing under it. */
export function dropIfUnused(db: Database, id: number | null): void {
  db.prepare(
    `DELETE FROM patient WHERE id = :id AND NOT EXISTS (SELECT 1 FROM visit WHERE patient_id = :id)
       AND NOT EXISTS (SELECT 1 FROM booking WHERE patient_id = :id)`,
  ).run({ id });
}

/** Patients with neither photos nor a booking, who are kept because a read was signed for them. */
export function patientsWithOnlyReads(db: Database): Patient[] {
  return db
    .prepare<[], Patient>(
      `SELECT ${PATIENT_COLUMNS} FROM patient WHERE NOT EXISTS (SELECT 1 FROM booking WHERE patient_id = patient.id)
       AND NOT EXISTS (SELECT 1 FROM visit JOIN photo ON visit_id = visit.id WHERE patient_id = patient.id) ORDER BY id`,
    )
    .all();
}

/** Replaces a name that was read in the wrong encoding, unless somebody has corrected it since. */
export function respellPatient(
  db: Database,
  misread: Pick<Patient, 'identifier' | 'name'>,
  name: string,
): void {
  db.prepare('UPDATE patient SET name = ? WHERE identifier = ? AND name = ?').run(
    name,
    misread.identifier,
    misread.name,
  );
}
