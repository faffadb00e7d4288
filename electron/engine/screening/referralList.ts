import type { Database } from 'better-sqlite3';
import { EYES, gradeEye } from '../../../shared/screening/eye.ts';
import { findingsInEye, isUrgent, type VisitRead } from '../../../shared/screening/outcome.ts';
import type { Finding } from '../../../shared/screening/protocols/index.ts';
import { describeEye, describeTicks, EYE_NAMES, STATUS_NAMES } from '../../../shared/screening/wording.ts';
import { stageFor, type Signature } from '../../../shared/screening/workflow.ts';
import { displayName } from '../formats/capture.ts';
import { policyOf } from '../project/policy.ts';
import type { Visit } from '../project/visits.ts';
import { dueDate, isAmended, needsAmending, referralOf } from './referrals.ts';
import { mapVisits, visitCounts } from './visitList.ts';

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
  'findings',
  'note',
  'maculopathy',
  'override_reason',
] as const;

export interface ReferralList {
  rows: (Record<(typeof REFERRAL_COLUMNS)[number], string> & {
    visitId: number;
    urgent: boolean;
    provisional: boolean;
    /** The visit awaits this grader's blind second read. */
    blind: boolean;
  })[];
  /** Says how much of the batch the list does not cover. */
  note: string;
  complete: boolean;
}

function statusOf(visit: Visit): string {
  const { final, status } = visit.standing;
  if (!final) return `Provisional: ${STATUS_NAMES[status].toLowerCase()}`;
  if (needsAmending(visit)) return 'Provisional: to be amended';
  return isAmended(visit, final) ? 'Signed, amended' : 'Signed';
}

function tickedIn({ read: { eyes }, protocol }: Signature): string {
  return EYES.filter((eye) => describeTicks(eyes[eye], protocol))
    .map((eye) => `${EYE_NAMES[eye]}: ${describeTicks(eyes[eye], protocol)}.`)
    .join(' ');
}

/** The eyes with maculopathy. `none seen` is given only if both eyes were assessed for it. */
function maculopathyIn({ eyes }: VisitRead): string {
  const affected = EYES.filter((eye) => gradeEye(eyes[eye]).m === 1);
  if (affected.length > 0) return affected.length === EYES.length ? 'both' : affected[0];
  return EYES.every((eye) => gradeEye(eyes[eye]).m === 0) ? 'none seen' : 'not recorded';
}

/** A photo of the eye that the visit is referred for, where that is known. */
function photoOf({ fields, standing: { final } }: Visit, finding: Finding): string {
  const referred = fields.find(
    ({ eye }) => final && eye && findingsInEye(final.read.eyes[eye], final.protocol).includes(finding),
  );
  return (referred ?? fields[0]).name;
}

export async function referralList(db: Database, grader: string | null = null): Promise<ReferralList> {
  // Counted first, so that a visit signed while the list is read cannot make it pass for complete.
  const { all, first, second, arbitration, signed } = visitCounts(db);
  const { outcomes } = policyOf(db);
  const rows = await mapVisits(db, 'referred', (visit) => {
    const referral = referralOf(visit, outcomes);
    if (!referral) return null;
    const { final } = visit.standing;
    // A read that is not final shows its outcome and no more, for the sake of the blind second read.
    const [right, left] = EYES.map((eye) => (final ? describeEye(final.read.eyes[eye], final.protocol) : ''));
    return {
      visitId: visit.id,
      urgent: isUrgent(referral.outcome),
      provisional: referral.provisional,
      blind: stageFor(visit.standing, grader) === 'second',
      patient: visit.patient?.identifier ?? '',
      name: visit.patient ? displayName(visit.patient.name) : 'Not identified',
      visit_date: visit.date ?? '',
      outcome: referral.outcome.outcome,
      due: dueDate(visit, referral),
      right_eye: right,
      left_eye: left,
      other_cause: referral.cause,
      status: statusOf(visit),
      grader: referral.grader,
      photo: photoOf(visit, referral.outcome.finding),
      findings: final ? tickedIn(final) : '',
      note: final?.read.note ?? '',
      maculopathy: final ? maculopathyIn(final.read) : '',
      override_reason: final?.override ?? '',
    };
  });
  return {
    rows: rows.sort((a, b) => Number(b.urgent) - Number(a.urgent) || a.due.localeCompare(b.due)),
    note: `Visits: ${all}. Unread: ${first}. Awaiting second read: ${second}. Awaiting arbitration: ${arbitration}.`,
    complete: signed === all,
  };
}
