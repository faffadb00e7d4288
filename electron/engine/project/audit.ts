import type { Database } from 'better-sqlite3';

/** Entries hold no grade, which would unblind a second reader, and no patient, who could then not be erased. */
export interface AuditEntry {
  at: string;
  actor: string;
  action: string;
  visitId: number | null;
}

export function audit(db: Database, actor: string, action: string, visitId: number | null = null): void {
  db.prepare('INSERT INTO audit (at, actor, action, visit_id) VALUES (?, ?, ?, ?)').run(
    new Date().toISOString(),
    actor,
    action,
    visitId,
  );
}

/** Newest first. */
export function auditTrail(db: Database, limit = -1): AuditEntry[] {
  return db
    .prepare<[number], AuditEntry>(
      'SELECT at, actor, action, visit_id AS visitId FROM audit ORDER BY id DESC LIMIT ?',
    )
    .all(limit);
}

export function auditLength(db: Database): number {
  return db.prepare<[], number | null>('SELECT max(id) FROM audit').pluck().get() ?? 0;
}
