import type { Database } from 'better-sqlite3';
import { signedPhotos } from '../../../../shared/screening/signedPhotos.ts';
import { signaturesOf } from '../signatures.ts';
import { addSignedPhoto } from '../signedPhotos.ts';

/** Gives each photo the reads that were signed on it, in whichever visit. */
export function indexSignatures(db: Database): void {
  const visits = db
    .prepare<[], { id: number; merged: number }>(
      'SELECT id, merged_into IS NOT NULL AS merged FROM visit WHERE id IN (SELECT visit_id FROM signature)',
    )
    .all();
  const shownThen = db.prepare<[string | null, string, number], { predictionId: number | null }>(
    `SELECT (SELECT id FROM (SELECT id, model = ? AS named FROM prediction WHERE photo_id = photo.id AND made_at <= ?)
             ORDER BY named DESC, id DESC LIMIT 1) AS predictionId
     FROM photo WHERE id = ?`,
  );
  for (const visit of visits) {
    const signatures = signaturesOf(db, visit.id);
    for (const signature of signatures) {
      for (const row of signedPhotos(signature, signatures)) {
        const photo = shownThen.get(signature.model, signature.madeAt, row.photoId);
        if (photo) addSignedPhoto(db, { ...row, ...photo });
        // The photo was erased with its patient, but format 1 could leave the note behind in a merged visit.
        else if (visit.merged) db.prepare('DELETE FROM signature WHERE id = ?').run(signature.id);
      }
    }
  }
}
