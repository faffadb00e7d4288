import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { FINDING_KEYS, PROTOCOL_NAMES } from '../../../shared/screening/protocols/index.ts';
import type { Signature } from '../../../shared/screening/workflow.ts';
import { visitReadSchema } from './visitReadSchema.ts';

const finding = z.enum(FINDING_KEYS);
const contentSchema = z.object({
  read: visitReadSchema,
  // Format 1 had one protocol, and no overrides.
  protocol: z.enum(PROTOCOL_NAMES).default('icdr'),
  override: z.string().nullable().default(null),
  outcome: z.object({ finding, outcome: z.string(), days: z.number(), met: z.array(finding) }),
  needsSecond: z.boolean(),
  fields: z.string(),
  modelVisible: z.boolean(),
  model: z.string().nullable(),
});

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
      ...contentSchema.parse(JSON.parse(content)),
      takenBack: takenBack === 1,
    }));
}

export function addSignature(
  db: Database,
  visitId: number,
  signature: Omit<Signature, 'id' | 'madeAt' | 'takenBack'>,
): Signature {
  const { grader, stage, ...content } = signature;
  const madeAt = new Date().toISOString();
  const { lastInsertRowid } = db
    .prepare('INSERT INTO signature (visit_id, grader, stage, made_at, content) VALUES (?, ?, ?, ?, ?)')
    .run(visitId, grader, stage, madeAt, JSON.stringify(content));
  return { ...signature, id: Number(lastInsertRowid), madeAt, takenBack: false };
}

export function retract(db: Database, signatureId: number): void {
  db.prepare('INSERT INTO retraction VALUES (?, ?)').run(signatureId, new Date().toISOString());
  db.prepare('UPDATE signed_photo SET taken_back = 1 WHERE signature_id = ?').run(signatureId);
}
