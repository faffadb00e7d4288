import type { Database } from 'better-sqlite3';
import { policyOf } from '../../electron/engine/project/policy.ts';
import type { Visit } from '../../electron/engine/project/visits.ts';
import { sign, versionOf } from '../../electron/engine/screening/signing.ts';
import { unremarkableEye, type EyeRead } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';

export const eye = (entered: Partial<EyeRead> = {}): EyeRead => ({ ...unremarkableEye(true), ...entered });

export function visitRead(
  right: Partial<EyeRead> = {},
  left: Partial<EyeRead> = {},
  rest: Partial<VisitRead> = {},
): VisitRead {
  return { eyes: { right: eye(right), left: eye(left) }, otherReferral: '', note: '', ...rest };
}

export function signAs(db: Database, visit: Visit, read: VisitRead, name: string) {
  sign(db, { visitId: visit.id, version: versionOf(visit, policyOf(db)), read }, { name, role: null });
}
