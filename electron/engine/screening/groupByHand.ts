// Manual regrouping from the Intake screen: validates a change, and previews its consequences.
import type { Database } from 'better-sqlite3';
import { whyImpossible } from '../../../shared/screening/visitDate.ts';
import { displayName } from '../formats/capture.ts';
import { Problem } from '../problem.ts';
import { dryRun } from '../project/dryRun.ts';
import { findPatient } from '../project/patients.ts';
import { getVisit, photosOfPatient, visitIdOf, visitIdsOf, type Visit } from '../project/visits.ts';
import { placeInVisit } from './regroup.ts';

export interface Placement {
  patient: string | null;
  date: string | null;
  photoIds: number[];
}

export function groupByHand(db: Database, placements: readonly Placement[], actor: string): void {
  db.transaction(() => {
    for (const { patient, date, photoIds } of placements) {
      const known = patient === null ? undefined : findPatient(db, patient);
      const impossible = whyImpossible(date, known?.birthDate ?? null);
      if (impossible) throw new Problem(`${impossible} Correct it, then save again.`);
      const named = patient === null ? null : { identifier: patient, name: null, birthDate: null };
      placeInVisit(db, photoIds, named, date, actor);
    }
  })();
}

/** Each entry names a patient, or a photo where there is none. */
export interface Consequences {
  /** Patients who already have other photos. */
  joined: string[];
  /** Visits that have been read, and would have to be read again. */
  reopened: string[];
  /** Visits that have been read, and would move with their signatures to another patient or date. */
  reassigned: string[];
}

const titleOf = ({ patient, fields }: Pick<Visit, 'patient' | 'fields'>): string =>
  patient ? `${patient.identifier} ${displayName(patient.name)}`.trim() : fields[0].name;

/** Tries the change and takes it back, so the answer cannot differ from what saving does. Throws what saving would. */
export function consequencesOf(db: Database, placements: readonly Placement[]): Consequences {
  const moved = new Set(placements.flatMap(({ photoIds }) => photoIds));
  const patients = [...new Set(placements.flatMap(({ patient }) => patient ?? []))].flatMap(
    (identifier) => findPatient(db, identifier) ?? [],
  );
  const isJoined = ({ id, identifier }: (typeof patients)[number]): boolean => {
    const own = photosOfPatient(db, id);
    const arriving = placements.flatMap(({ patient, photoIds }) => (patient === identifier ? photoIds : []));
    return own.some((photo) => !moved.has(photo)) && arriving.some((photo) => !own.includes(photo));
  };
  const joined = patients.filter(isJoined).map((patient) => titleOf({ patient, fields: [] }));
  const touched = [
    ...[...moved].map((id) => visitIdOf(db, id)),
    ...patients.flatMap(({ id }) => visitIdsOf(db, id)),
  ];
  const read = [...new Set(touched)]
    .map((id) => getVisit(db, id))
    .filter(({ standing }) => standing.round.length > 0);

  return dryRun(db, () => {
    groupByHand(db, placements, '');
    const changes = read.map((before) => ({ before, after: getVisit(db, before.id) }));
    const reopened = changes.filter(({ after }) => after.standing.round.length === 0);
    const reassigned = changes.filter(
      ({ before, after }) =>
        after.standing.round.length > 0 &&
        before.patient &&
        (before.patient.identifier !== after.patient?.identifier || before.date !== after.date),
    );
    const titles = (some: typeof changes): string[] => some.map(({ before }) => titleOf(before));
    return { joined, reopened: titles(reopened), reassigned: titles(reassigned) };
  });
}
