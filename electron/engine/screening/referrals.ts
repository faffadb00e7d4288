import {
  addDays,
  findingsMet,
  localDate,
  outcomeFor,
  type Outcome,
  type OutcomeTable,
} from '../../../shared/screening/outcome.ts';
import { findingsIn, signedPhotos, warningsOn } from '../../../shared/screening/signedPhotos.ts';
import type { Signature } from '../../../shared/screening/workflow.ts';
import type { Visit } from '../project/visits.ts';

export interface Referral extends Pick<Signature, 'grader' | 'madeAt'> {
  outcome: Outcome;
  /** What a grader gave as another cause for it. */
  cause: string;
  /** No final read stands behind it yet. */
  provisional: boolean;
}

/** Counted from the photographs, since that is when the eye was as it was graded. They cannot be later than the read. */
export function dueDate(
  { date, bookedFor }: Visit,
  { madeAt, outcome }: Pick<Referral, 'madeAt' | 'outcome'>,
): string {
  const photographed = date ?? bookedFor;
  const signed = localDate(madeAt);
  return addDays(photographed !== null && photographed < signed ? photographed : signed, outcome.days);
}

/** Whether another read was final before this one, so that a report of it may already have gone out. */
export function isAmended({ fields, signatures, reassigned }: Visit, final: Signature): boolean {
  const ofPhotos = fields.flatMap(({ signed }) => signed);
  const ofVisit = signatures.flatMap((signature) => signedPhotos(signature, signatures));
  return reassigned || [...ofPhotos, ...ofVisit].some(({ finalId }) => (finalId ?? final.id) !== final.id);
}

/** Signed as routine under earlier grading rules, with findings that the present ones refer. */
export function needsAmending({ standing: { final } }: Visit): boolean {
  return final?.outcome.finding === 'routine' && findingsMet(final.read)[0] !== 'routine';
}

/** What puts a visit on the referral list, if anything does. `table` serves where no signed outcome does. */
export function referralOf(visit: Visit, table: OutcomeTable): Referral | null {
  const { final } = visit.standing;
  if (final && needsAmending(visit))
    return { ...final, outcome: outcomeFor(findingsMet(final.read), table), cause: '', provisional: true };
  if (final)
    return final.outcome.finding === 'routine'
      ? null
      : { ...final, cause: final.read.otherReferral, provisional: false };
  const warnings = visit.fields.flatMap(({ signed }) => warningsOn(signed));
  if (warnings.length === 0) return null;
  const outcome = outcomeFor(findingsIn(warnings), table);
  const [{ grader, madeAt }] = warnings
    .filter(({ met }) => met.includes(outcome.finding))
    .sort((a, b) => a.signatureId - b.signatureId);
  const cause = [...new Set(warnings.flatMap((each) => each.cause || []))].join('; ');
  return { grader, madeAt, outcome, cause, provisional: true };
}
