import { EYES } from '../../../shared/screening/eye.ts';
import { addDays, localDate } from '../../../shared/screening/outcome.ts';
import { describeEye, STATUS_NAMES } from '../../../shared/screening/wording.ts';
import {
  standingOf,
  urgentMeanwhile,
  wasFinalBefore,
  type Signature,
} from '../../../shared/screening/workflow.ts';
import { displayName } from '../formats/capture.ts';
import type { Visit } from '../project/visits.ts';

export const REFERRAL_COLUMNS = [
  'patient',
  'name',
  'visit_date',
  'outcome',
  'due',
  'right_eye',
  'left_eye',
  'other_cause',
  'status',
  'grader',
  'photo',
] as const;

export interface ReferralList {
  rows: (Record<(typeof REFERRAL_COLUMNS)[number], string> & { visitId: number; urgent: boolean })[];
  /** How much of the batch the list does not speak for. */
  note: string;
  complete: boolean;
}

/** Counted from the photographs, since that is when the eye was as it was graded. */
export function dueDate({ date }: Visit, { madeAt, outcome }: Signature): string {
  return addDays(date ?? localDate(madeAt), outcome.days);
}

export function isAmended({ signatures, reassigned, absorbed }: Visit, final: Signature): boolean {
  return reassigned || absorbed.length > 0 || wasFinalBefore(signatures, final);
}

export function referralList(visits: readonly Visit[]): ReferralList {
  const rows = visits.flatMap((visit) => {
    const { final, status } = visit.standing;
    const inherited = visit.absorbed.map((old) => urgentMeanwhile(old, standingOf(old, ''))).find(Boolean);
    const signature = final ?? urgentMeanwhile(visit.signatures, visit.standing) ?? inherited;
    if (!signature || signature.outcome.finding === 'routine') return [];
    // A read that is not final shows its urgency and no more, for the sake of the blind second read.
    const [right, left] = EYES.map((eye) => (final ? describeEye(final.read.eyes[eye]) : ''));
    const settled = final && (isAmended(visit, final) ? 'Signed, amended' : 'Signed');
    return {
      visitId: visit.id,
      urgent: signature.outcome.met.includes('severe'),
      patient: visit.patient?.identifier ?? '',
      name: visit.patient ? displayName(visit.patient.name) : 'Not identified',
      visit_date: visit.date ?? '',
      outcome: signature.outcome.outcome,
      due: dueDate(visit, signature),
      right_eye: right,
      left_eye: left,
      other_cause: final?.read.otherReferral ?? '',
      status: settled ?? `Provisional: ${STATUS_NAMES[status].toLowerCase()}`,
      grader: signature.grader,
      photo: visit.fields[0].name,
    };
  });
  const count = (status: string): number =>
    visits.filter(({ standing }) => standing.status === status).length;
  return {
    rows: rows.sort((a, b) => Number(b.urgent) - Number(a.urgent) || a.due.localeCompare(b.due)),
    note: `Visits: ${visits.length}. Unread: ${count('first')}. Awaiting second read: ${count('second')}. Awaiting arbitration: ${count('arbitration')}.`,
    complete: count('signed') === visits.length,
  };
}
