import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from '../project/audit.ts';
import { originalPath } from '../project/photoFiles.ts';
import { allPhotos, forgetRefusedFiles } from '../project/photos.ts';
import type { Project } from '../project/project.ts';
import { getVisit } from '../project/visits.ts';
import { forgetInComparisons } from '../project/modelVersions.ts';

/** Removes a visit's patient with all their visits, or the visit alone if it has none, and leaves no trace in the folder. */
export function erasePatient({ db, folder }: Project, visitId: number, actor: string): void {
  const { patientId } = getVisit(db, visitId);
  const theirs = new Set(
    db
      .prepare<[number, number | null], number>(
        'SELECT photo.id FROM photo JOIN visit ON visit.id = visit_id WHERE visit.id = ? OR patient_id = ?',
      )
      .pluck()
      .all(visitId, patientId),
  );
  const photos = allPhotos(db);
  const stillUsed = new Set(photos.filter(({ id }) => !theirs.has(id)).map(({ hash }) => hash));
  // Files first: if this is cut short, the patient is still listed, and can be erased again.
  for (const photo of photos)
    if (!stillUsed.has(photo.hash)) rmSync(originalPath(folder, photo), { force: true });
  rmSync(join(folder, 'cache'), { recursive: true, force: true });
  db.transaction(() => {
    db.prepare('DELETE FROM visit WHERE id = ?').run(visitId);
    db.prepare('DELETE FROM patient WHERE id = ?').run(patientId);
    forgetInComparisons(db, theirs);
    // Both hold file names, which can name the patient.
    forgetRefusedFiles(db);
    db.exec('DELETE FROM job');
    audit(db, actor, `Erased a patient and their photos (${theirs.size})`, visitId);
  })();
  // Deleted rows linger in free pages and in the log until both are rewritten.
  db.exec('VACUUM');
  db.pragma('wal_checkpoint(TRUNCATE)');
}
