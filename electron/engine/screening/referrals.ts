import { addDays, localDate } from '../../../shared/screening/outcome.ts';
import {
  standingOf,
  urgentMeanwhile,
  wasFinalBefore,
  type Signature,
} from '../../../shared/screening/workflow.ts';
import type { Visit } from '../project/visits.ts';

/** Counted from the photographs, since that is when the eye was as it was graded. */
export function dueDate({ date }: Visit, { madeAt, outcome }: Signature): string {
  return addDays(date ?? localDate(madeAt), outcome.days);
}

export function isAmended({ signatures, reassigned, absorbed }: Visit, final: Signature): boolean {
  return reassigned || absorbed.length > 0 || wasFinalBefore(signatures, final);
}

/** The signature that puts a visit on the referral list, if any does. */
export function referringSignature({ standing, signatures, absorbed }: Visit): Signature | null {
  const inherited = absorbed.map((old) => urgentMeanwhile(old, standingOf(old, ''))).find(Boolean);
  const signature = standing.final ?? urgentMeanwhile(signatures, standing) ?? inherited;
  return signature && signature.outcome.finding !== 'routine' ? signature : null;
}
