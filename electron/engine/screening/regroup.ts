// Puts photos under patients, visits and eyes.
import type { Database } from 'better-sqlite3';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Patient } from '../formats/capture.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import { ensurePatient } from '../project/patients.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';

export function setEye(db: Database, photoId: number, eye: Eye | null): void {
  db.prepare('UPDATE photo SET eye = ? WHERE id = ?').run(eye, photoId);
}

/** Makes one visit of these photos, joining the patient's visit of that day if there is one. */
export function placeInVisit(
  db: Database,
  photoIds: number[],
  patient: Patient | null,
  date: string | null,
  actor: string,
): void {
  db.transaction(() => {
    const patientId = patient && ensurePatient(db, patient);
    const from = [...new Set(photoIds.map((id) => visitIdOf(db, id)))].map((id) => getVisit(db, id));
    const whole = from.find(({ fields }) => fields.every(({ id }) => photoIds.includes(id)));
    // With no date to go by, a visit that has been read is over, and new photos are the next one.
    const sameDay = db
      .prepare<[number | null, string | null], number>(
        `SELECT id FROM visit WHERE patient_id = ? AND date IS ? AND id IN (SELECT visit_id FROM photo)
           AND (date IS NOT NULL OR id NOT IN (SELECT visit_id FROM signature))`,
      )
      .pluck()
      .get(patientId, date);
    const target =
      sameDay ?? whole?.id ?? Number(db.prepare('INSERT INTO visit DEFAULT VALUES').run().lastInsertRowid);
    const before = getVisit(db, target);
    const changed = before.patientId !== patientId || before.date !== date;
    db.prepare('UPDATE visit SET patient_id = ?, date = ?, confirmed = 1, reassigned = ? WHERE id = ?').run(
      patientId,
      date,
      Number(before.reassigned || (changed && before.patientId !== null && before.signatures.length > 0)),
      target,
    );
    for (const id of photoIds) db.prepare('UPDATE photo SET visit_id = ? WHERE id = ?').run(target, id);
    for (const { id, signatures, fields } of from.filter((visit) => visit.id !== target)) {
      if (signatures.length > 0) audit(db, actor, `Moved photos of a read visit to visit ${target}`, id);
      if (!fields.every((field) => photoIds.includes(field.id))) continue;
      // An emptied visit's signatures follow its photos, to stay on the referral list and to be erased with them.
      db.prepare('UPDATE visit SET merged_into = ?, patient_id = NULL WHERE ? IN (id, merged_into)').run(
        target,
        id,
      );
      if (signatures.length === 0) db.prepare('DELETE FROM visit WHERE id = ?').run(id);
    }
    if (changed) audit(db, actor, 'Set the patient and date', target);
    // A mistyped identifier must not linger where nobody could find it to erase it.
    for (const old of [before, ...from])
      db.prepare(
        `DELETE FROM patient WHERE id = :id AND NOT EXISTS (SELECT 1 FROM visit WHERE patient_id = :id)
           AND NOT EXISTS (SELECT 1 FROM booking WHERE patient_id = :id)`,
      ).run({ id: old.patientId });
  })();
}

/** For what a file or a table states. It never moves a photo that a patient already has. */
export function identify(
  db: Database,
  photoId: number,
  patient: Patient,
  stated: string | null,
  actor: string,
): boolean {
  const visit = getVisit(db, visitIdOf(db, photoId));
  if (visit.patient && visit.patient.identifier !== patient.identifier) {
    throw new Problem(`The photo is already under patient ${visit.patient.identifier}, and was left there.`);
  }
  const date = stated ?? visit.date;
  if (visit.patient && visit.date !== null && date !== visit.date)
    throw new Problem(`The photo is already in a visit of ${visit.date}.`);
  if (visit.patient && date === visit.date) {
    ensurePatient(db, patient);
    return false;
  }
  placeInVisit(db, [photoId], patient, date, actor);
  return true;
}
