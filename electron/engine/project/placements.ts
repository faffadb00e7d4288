// The writes that put photos under visits, patients and eyes. screening/regroup.ts decides which to make.
import type { Database } from 'better-sqlite3';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Visit } from './visits.ts';

export function setEye(db: Database, photoId: number, eye: Eye | null): void {
  db.prepare('UPDATE photo SET eye = ? WHERE id = ?').run(eye, photoId);
}

export const addVisit = (db: Database): number =>
  Number(db.prepare('INSERT INTO visit DEFAULT VALUES').run().lastInsertRowid);

export function confirmVisit(
  db: Database,
  { id, patientId, date, reassigned }: Pick<Visit, 'id' | 'patientId' | 'date' | 'reassigned'>,
  photoIds: readonly number[],
): void {
  db.prepare('UPDATE visit SET patient_id = ?, date = ?, confirmed = 1, reassigned = ? WHERE id = ?').run(
    patientId,
    date,
    Number(reassigned),
    id,
  );
  for (const photoId of photoIds) db.prepare('UPDATE photo SET visit_id = ? WHERE id = ?').run(id, photoId);
}

export function deleteVisit(db: Database, id: number): void {
  db.prepare('DELETE FROM visit WHERE id = ?').run(id);
}
