// Puts photos under patients, visits and eyes.
import type { Database } from 'better-sqlite3';
import { localDate } from '../../../shared/calendar.ts';
import { fieldsIn } from '../../../shared/screening/workflow.ts';
import type { Patient } from '../formats/capture.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import { bookedDate } from '../project/bookings.ts';
import { dropIfUnused, ensurePatient } from '../project/patients.ts';
import { addVisit, confirmVisit, deleteVisit } from '../project/placements.ts';
import { getVisit, visitIdOf, visitIdsOn, type Visit } from '../project/visits.ts';

/** The patient's visits on that date. An undated one that has been read counts only if all these photos were read in it. */
function visitsOfDay(
  db: Database,
  patientId: number | null,
  date: string | null,
  photoIds: readonly number[],
): Visit[] {
  const wasReadIn = ({ signatures }: Visit, photoId: number): boolean =>
    signatures.some(({ fields }) => fieldsIn(fields).some(({ id }) => id === photoId));
  return visitIdsOn(db, patientId, date)
    .map((id) => getVisit(db, id))
    .filter(
      (visit) =>
        date !== null || visit.signatures.length === 0 || photoIds.every((id) => wasReadIn(visit, id)),
    );
}

/** A visit's reads move to another patient only if every photo that they cover moves too. */
function movesWhole(visit: Visit, photoIds: readonly number[], patientId: number | null): boolean {
  const signed = visit.signatures.flatMap(({ fields }) => fieldsIn(fields));
  const keepsPatient = visit.patientId === null || visit.patientId === patientId;
  return [...visit.fields, ...(keepsPatient ? [] : signed)].every(({ id }) => photoIds.includes(id));
}

function targetVisit(db: Database, sameDay: Visit[], whole: Visit[]): Visit {
  return (
    sameDay.find(({ fields }) => fields.length > 0) ??
    whole.find(({ standing }) => standing.round.length > 0) ??
    // Reuses an emptied visit, so that photos which return to it regain its signature.
    sameDay.at(0) ??
    whole.at(0) ??
    getVisit(db, addVisit(db))
  );
}

/** Makes one visit of these photos, joining the patient's visit of that day if there is one. */
export function placeInVisit(
  db: Database,
  photoIds: number[],
  patient: Patient | null,
  stated: string | null,
  actor: string,
): void {
  db.transaction(() => {
    const patientId = patient && ensurePatient(db, patient);
    const date = stated ?? bookedDate(db, patientId, localDate(Date.now()));
    const from = [...new Set(photoIds.map((id) => visitIdOf(db, id)))].map((id) => getVisit(db, id));
    const whole = from.filter((visit) => movesWhole(visit, photoIds, patientId));
    const target = targetVisit(db, visitsOfDay(db, patientId, date, photoIds), whole);
    const changed = target.patientId !== patientId || target.date !== date;
    const reassigned =
      target.reassigned || (changed && target.patientId !== null && target.signatures.length > 0);
    confirmVisit(db, { id: target.id, patientId, date, reassigned }, photoIds);
    for (const { id, signatures, fields } of from.filter((visit) => visit.id !== target.id)) {
      // A visit that was read stays with its patient even when empty, so that erasing them reaches its notes.
      if (signatures.length > 0) audit(db, actor, { code: 'photosMoved', toVisit: target.id }, id);
      else if (fields.every((field) => photoIds.includes(field.id))) deleteVisit(db, id);
    }
    if (changed) audit(db, actor, { code: 'visitPlaced' }, target.id);
    for (const old of [target, ...from]) dropIfUnused(db, old.patientId);
  })();
}

/** Assigns the patient that a file or a table states. Never moves a photo that already has a patient. */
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
    throw new Problem(
      `The photo is already in a visit of ${visit.date}. If that is wrong, change the date under Intake.`,
    );
  if (visit.patient && date === visit.date) {
    ensurePatient(db, patient);
    return false;
  }
  placeInVisit(db, [photoId], patient, date, actor);
  return true;
}
