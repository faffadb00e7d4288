import { addDays, localDate } from '../../../shared/calendar.ts';
import {
  findingsMet,
  isRoutine,
  outcomeFor,
  type Outcome,
  type OutcomeTable,
} from '../../../shared/screening/outcome.ts';
import { findingsIn, signedPhotos, warningsOn } from '../../../shared/screening/signedPhotos.ts';
import type { Signature } from '../../../shared/screening/workflow.ts';
import type { Visit } from '../project/visits.ts';

export interface Referral extends Pick<Signature, 'grader' | 'madeAt'> {
  outcome: Outcome;
  /** The other cause for referral that a grader entered. */
  cause: string;
  /** True if no final read supports the referral yet. */
  provisional: boolean;
}

/** Counted from the day of the photos, which show the eye as graded, or from the day of signing if that is earlier. */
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
  if (final?.override !== null) return false;
  return isRoutine(final.outcome) && !isRoutine({ finding: findingsMet(final.read, final.protocol)[0] });
}

/** The visit's referral, or null if it has none. `table` is used where there is no signed outcome. */
export function referralOf(visit: Visit, table: OutcomeTable): Referral | null {
  const { final } = visit.standing;
  if (final && needsAmending(visit))
    return {
      ...final,
      outcome: outcomeFor(findingsMet(final.read, final.protocol), table),
      cause: '',
      provisional: true,
    };
  if (final)
    return isRoutine(final.outcome)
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
