import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { PLAIN_ACTIONS, type AuditAction } from '../../../shared/audit.ts';
import { codesOf } from '../../../shared/words.ts';

const version = z.int().nullable();
const actionSchema: z.ZodType<AuditAction> = z.discriminatedUnion('code', [
  z.object({ code: z.enum(codesOf(PLAIN_ACTIONS)) }),
  z.object({ code: z.literal('erased'), photos: z.int() }),
  z.object({ code: z.literal('photosMoved'), toVisit: z.int() }),
  z.object({ code: z.literal('exported'), what: z.string() }),
  z.object({ code: z.literal('adopted'), version, againstComparison: z.boolean() }),
  z.object({ code: z.literal('rolledBack'), version }),
  z.object({
    code: z.literal('settings'),
    secondRead: z.boolean(),
    normalsPercent: z.number(),
    gradeThenReveal: z.boolean(),
    days: z.array(z.number()),
  }),
  z.object({ code: z.literal('worded'), text: z.string() }),
]);

export interface AuditEntry {
  at: string;
  actor: string;
  action: AuditAction;
  visitId: number | null;
}

export function audit(db: Database, actor: string, action: AuditAction, visitId: number | null = null): void {
  db.prepare('INSERT INTO audit (at, actor, action, visit_id) VALUES (?, ?, ?, ?)').run(
    new Date().toISOString(),
    actor,
    JSON.stringify(action),
    visitId,
  );
}

/** Newest first. */
export function auditTrail(db: Database, limit = -1): AuditEntry[] {
  return db
    .prepare<[number], Omit<AuditEntry, 'action'> & { action: string }>(
      'SELECT at, actor, action, visit_id AS visitId FROM audit ORDER BY id DESC LIMIT ?',
    )
    .all(limit)
    .map((row) => ({ ...row, action: actionSchema.parse(JSON.parse(row.action)) }));
}

export function auditLength(db: Database): number {
  return db.prepare<[], number | null>('SELECT max(id) FROM audit').pluck().get() ?? 0;
}
