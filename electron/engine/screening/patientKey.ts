import type { Database } from 'better-sqlite3';
import { nameHints } from '../../../shared/screening/nameHints.ts';
import type { PhotoRecord } from '../project/photos.ts';
import { ownersOf } from '../project/visits.ts';

/** A key shared by photos that belong to one patient, or whose file names suggest so. */
export function patientKeyOf(db: Database, { id, name }: PhotoRecord): string {
  const row = ownersOf(db, id);
  if (row?.patient) return `patient ${row.patient}`;
  // Folder names are ignored: they name a batch as often as a patient.
  const { patient, from } = nameHints(name);
  return patient && from === 'file names' ? `named ${patient}` : `visit ${row?.visit ?? 0}`;
}
