import type { Database } from 'better-sqlite3';
import type { Signature } from '../../../shared/screening/workflow.ts';

type Content = Pick<Signature, 'read' | 'outcome' | 'needsSecond' | 'fields' | 'modelVisible' | 'model'>;

/** Oldest first. */
export function signaturesOf(db: Database, visitId: number): Signature[] {
  return db
    .prepare<
      [number],
      Pick<Signature, 'id' | 'grader' | 'stage' | 'madeAt'> & { content: string; takenBack: number }
    >(
      `SELECT id, grader, stage, made_at AS madeAt, content, id IN (SELECT signature_id FROM retraction) AS takenBack
       FROM signature WHERE visit_id = ? ORDER BY id`,
    )
    .all(visitId)
    .map(({ content, takenBack, ...row }) => ({
      ...row,
      ...(JSON.parse(content) as Content),
      takenBack: takenBack === 1,
    }));
}

export function addSignature(
  db: Database,
  visitId: number,
  { grader, stage, ...content }: Content & Pick<Signature, 'grader' | 'stage'>,
): void {
  db.prepare('INSERT INTO signature (visit_id, grader, stage, made_at, content) VALUES (?, ?, ?, ?, ?)').run(
    visitId,
    grader,
    stage,
    new Date().toISOString(),
    JSON.stringify(content),
  );
}

export function retract(db: Database, signatureId: number): void {
  db.prepare('INSERT INTO retraction VALUES (?, ?)').run(signatureId, new Date().toISOString());
}
