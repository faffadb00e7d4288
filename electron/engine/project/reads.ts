import type { Database } from 'better-sqlite3';
import type { Grade } from '../../../shared/grading.ts';
import type { Read } from '../../../shared/reads.ts';
import { timeAfter } from './clock.ts';
import { parseBasis } from './revisionSchema.ts';

interface Row extends Pick<Read, 'grader' | 'stage' | 'edemaRisk' | 'madeAt'> {
  outcome: 'graded' | 'ungradable' | 'withdrawn';
  grade: Grade | null;
  modelVisible: number;
  basis: string | null;
}

/** A read from elsewhere keeps its own time. */
export function addRead(
  db: Database,
  photoId: number,
  read: Omit<Read, 'madeAt' | 'basis'> & Partial<Read>,
): void {
  const grade = typeof read.verdict === 'number' ? read.verdict : null;
  const outcome = grade === null ? (read.verdict ?? 'withdrawn') : 'graded';
  const madeAt = read.madeAt ?? timeAfter(readsOf(db, photoId).at(-1)?.madeAt);
  db.prepare(
    `INSERT INTO read (photo_id, grader, stage, outcome, dr_grade, edema_risk, model_visible, made_at, basis)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ).run(
    photoId,
    read.grader,
    read.stage,
    outcome,
    grade,
    read.edemaRisk,
    Number(read.modelVisible),
    madeAt,
    read.basis ? JSON.stringify(read.basis) : null,
  );
}

/** Oldest first. */
export function readsOf(db: Database, photoId: number): Read[] {
  return db
    .prepare<[number], Row>(
      `SELECT grader, stage, outcome, dr_grade AS grade, edema_risk AS edemaRisk,
         model_visible AS modelVisible, made_at AS madeAt, basis
       FROM read WHERE photo_id = ? ORDER BY made_at, id`,
    )
    .all(photoId)
    .map(({ outcome, grade, modelVisible, basis, ...read }) => ({
      ...read,
      verdict: outcome === 'ungradable' ? outcome : grade,
      modelVisible: modelVisible === 1,
      basis: parseBasis(basis),
    }));
}
