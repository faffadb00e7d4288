// Where a photo and its imported grade came from, for quality assurance.
import type { Database } from 'better-sqlite3';

export interface Origin {
  /** Its name if a file or a table gave one, else the size of its photos. */
  camera: string;
  /** Who a table says gave the imported grade. */
  gradedBy: string | null;
  importedAt: string;
}

export function originsOf(db: Database, visitId: number): Origin[] {
  return db
    .prepare<[number], Origin>(
      `SELECT coalesce(camera, width || ' × ' || height) AS camera, graded_by AS gradedBy, imported_at AS importedAt
       FROM photo WHERE visit_id = ? ORDER BY id`,
    )
    .all(visitId);
}

/** With the photo's size, since one camera at two sizes has two scales. */
export function cameraOfPhoto(db: Database, id: number): string {
  const name = db.prepare<[number], string>(
    `SELECT coalesce(camera || ', ', '') || width || ' × ' || height FROM photo WHERE id = ?`,
  );
  return name.pluck().get(id) ?? '';
}

/** Returns whether that was new. */
export function saveOrigin(
  db: Database,
  id: number,
  { camera, gradedBy }: { camera?: string; gradedBy?: string },
): boolean {
  const { changes } = db
    .prepare(
      `UPDATE photo SET camera = coalesce(:camera, camera), graded_by = coalesce(:gradedBy, graded_by)
       WHERE id = :id AND (camera IS NOT coalesce(:camera, camera) OR graded_by IS NOT coalesce(:gradedBy, graded_by))`,
    )
    .run({ id, camera: camera ?? null, gradedBy: gradedBy ?? null });
  return changes > 0;
}
