import type { Database } from 'better-sqlite3';
import type { Grade } from '../../../shared/grading.ts';
import type { Read } from '../../../shared/reads.ts';

interface Row extends Pick<Read, 'grader' | 'stage' | 'madeAt'> {
  outcome: 'graded' | 'ungradable' | 'withdrawn';
  grade: Grade | null;
  modelVisible: number;
}

export function addRead(db: Database, photoId: number, read: Omit<Read, 'madeAt'>): void {
  const grade = typeof read.verdict === 'number' ? read.verdict : null;
  const outcome = grade === null ? (read.verdict ?? 'withdrawn') : 'graded';
  db.prepare(
    'INSERT INTO read (photo_id, grader, stage, outcome, dr_grade, model_visible, made_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
  ).run(
    photoId,
    read.grader,
    read.stage,
    outcome,
    grade,
    Number(read.modelVisible),
    new Date().toISOString(),
  );
}

/** Oldest first. */
export function readsOf(db: Database, photoId: number): Read[] {
  return db
    .prepare<[number], Row>(
      `SELECT grader, stage, outcome, dr_grade AS grade, model_visible AS modelVisible, made_at AS madeAt
       FROM read WHERE photo_id = ? ORDER BY id`,
    )
    .all(photoId)
    .map(({ outcome, grade, modelVisible, ...read }) => ({
      ...read,
      verdict: outcome === 'ungradable' ? outcome : grade,
      modelVisible: modelVisible === 1,
    }));
}
