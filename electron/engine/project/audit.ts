import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { ACCOUNT_ROLE_KEYS } from '../../../shared/accounts.ts';
import { PLAIN_ACTIONS, VIEWS, type AuditAction } from '../../../shared/audit.ts';
import { PROTOCOL_NAMES } from '../../../shared/screening/protocols/index.ts';
import { codesOf } from '../../../shared/words.ts';

const version = z.int().nullable();
const actionSchema: z.ZodType<AuditAction> = z.discriminatedUnion('code', [
  z.object({ code: z.enum(codesOf({ ...PLAIN_ACTIONS, ...VIEWS })) }),
  z.object({ code: z.enum(['signedIn', 'signInRefused']), address: z.string().nullable() }),
  z.object({
    code: z.enum(['accountAdded', 'roleChanged']),
    name: z.string(),
    role: z.enum(ACCOUNT_ROLE_KEYS),
  }),
  z.object({ code: z.enum(['accountRemoved', 'passwordChanged']), name: z.string() }),
  z.object({ code: z.enum(['lettersSent', 'lettersPutBack']), letters: z.int() }),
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
    protocol: z.enum(PROTOCOL_NAMES),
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

const recorder =
  (table: 'audit' | 'access') =>
  (db: Database, actor: string, action: AuditAction, visitId: number | null = null): void => {
    db.prepare(`INSERT INTO ${table} (at, actor, action, visit_id) VALUES (?, ?, ?, ?)`).run(
      new Date().toISOString(),
      actor,
      JSON.stringify(action),
      visitId,
    );
  };

export const audit = recorder('audit');
/** Kept in a table of their own, since screens reload when `auditLength` grows. */
export const recordAccess = recorder('access');

/** Newest first. */
export function auditTrail(db: Database, limit = -1): AuditEntry[] {
  const latest = (table: string): string =>
    `SELECT * FROM (SELECT * FROM ${table} ORDER BY id DESC LIMIT :limit)`;
  return db
    .prepare<[object], Omit<AuditEntry, 'action'> & { action: string }>(
      `SELECT at, actor, action, visit_id AS visitId FROM (${latest('audit')} UNION ALL ${latest('access')})
       ORDER BY at DESC, id DESC LIMIT :limit`,
    )
    .all({ limit })
    .map((row) => ({ ...row, action: actionSchema.parse(JSON.parse(row.action)) }));
}

export function auditLength(db: Database): number {
  return db.prepare<[], number | null>('SELECT max(id) FROM audit').pluck().get() ?? 0;
}
