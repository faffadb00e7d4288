import type { Database } from 'better-sqlite3';
import { EYES } from '../../../shared/screening/eye.ts';
import { describeEye, STATUS_NAMES } from '../../../shared/screening/wording.ts';
import { displayName } from '../formats/capture.ts';
import { dueDate, isAmended, referringSignature } from './referrals.ts';
import { allVisits, visitCounts } from './visitList.ts';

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

export async function referralList(db: Database): Promise<ReferralList> {
  // Counted first, so that a visit signed while the list is read cannot make it pass for complete.
  const { all, first, second, arbitration, signed } = visitCounts(db);
  const rows = (await allVisits(db, 'referred')).flatMap((visit) => {
    const { final, status } = visit.standing;
    const signature = referringSignature(visit);
    if (!signature) return [];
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
  return {
    rows: rows.sort((a, b) => Number(b.urgent) - Number(a.urgent) || a.due.localeCompare(b.due)),
    note: `Visits: ${all}. Unread: ${first}. Awaiting second read: ${second}. Awaiting arbitration: ${arbitration}.`,
    complete: signed === all,
  };
}
