import type { Database } from 'better-sqlite3';
import { nameHints } from '../../../shared/screening/nameHints.ts';
import type { PhotoRecord } from '../project/photos.ts';
import { ownersOf } from '../project/visits.ts';

/** The same for photos that are, or by their file names seem to be, of one person. */
export function patientKeyOf(db: Database, { id, name }: PhotoRecord): string {
  const row = ownersOf(db, id);
  if (row?.patient) return `patient ${row.patient}`;
  // A folder's name is as often a batch's as a patient's.
  const { patient, from } = nameHints(name);
  return patient && from === 'file names' ? `named ${patient}` : `visit ${row?.visit ?? 0}`;
}
