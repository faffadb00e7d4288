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
