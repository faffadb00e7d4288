import { EYES, gradeEye, type Eye, type EyeRead } from './eye.ts';

export interface VisitRead {
  eyes: Record<Eye, EyeRead>;
  /** The cause, if the grader refers for something other than diabetic retinopathy. */
  otherReferral: string;
  note: string;
}

/** The rows of the outcome table, most serious first. */
export const FINDINGS = {
  severe: 'Grade 3 or 4, or R3',
  maculopathy: 'Edema risk 2, or M1',
  moderate: 'Grade 2, R2, laser scars, or another disease that the grader refers',
  unseen: 'An eye that is ungradable, or missing with no recorded reason',
  routine: 'Otherwise',
};

export type Finding = keyof typeof FINDINGS;
export const FINDING_KEYS = Object.keys(FINDINGS) as Finding[];
export type OutcomeTable = Record<Finding, { outcome: string; days: number }>;

export const DEFAULT_OUTCOMES: OutcomeTable = {
  severe: { outcome: 'Urgent referral', days: 14 },
  maculopathy: { outcome: 'Referral', days: 30 },
  moderate: { outcome: 'Referral', days: 90 },
  unseen: { outcome: 'Examination or new photographs', days: 30 },
  routine: { outcome: 'Routine recall', days: 365 },
};

export interface Outcome {
  finding: Finding;
  outcome: string;
  days: number;
  /** Every row that the visit meets. */
  met: Finding[];
}

const excused = ({ view, missingReason }: EyeRead): boolean =>
  view === 'missing' && missingReason.trim() !== '';

export function findingsInEye(eye: EyeRead): Finding[] {
  const { grade, edemaRisk, r, m, laser } = gradeEye(eye);
  const meets: Record<Finding, boolean> = {
    severe: (grade ?? 0) >= 3 || r === 3,
    maculopathy: edemaRisk === 2 || m === 1,
    moderate: grade === 2 || r === 2 || (laser && grade === null && eye.view !== 'missing'),
    unseen: grade === null && eye.view !== 'gradable' && !excused(eye),
    routine: false,
  };
  return FINDING_KEYS.filter((finding) => meets[finding]);
}

export function findingsMet({ eyes, otherReferral }: VisitRead): Finding[] {
  const both = EYES.map((eye) => eyes[eye]);
  const found = new Set(both.flatMap(findingsInEye));
  if (otherReferral.trim() !== '') found.add('moderate');
  if (both.every(excused)) found.add('unseen');
  return found.size > 0 ? FINDING_KEYS.filter((finding) => found.has(finding)) : ['routine'];
}

/** The row due soonest wins. Routine recall competes with none, so no table can make a finding routine. */
export function outcomeFor(met: Finding[], table: OutcomeTable): Outcome {
  const [finding] = met.toSorted((a, b) => table[a].days - table[b].days);
  return { finding, ...table[finding], met };
}

export const outcomeOf = (read: VisitRead, table: OutcomeTable): Outcome =>
  outcomeFor(findingsMet(read), table);

/** Anything that a second grader should see, referable or not. */
export function isAbnormal(read: VisitRead): boolean {
  const remarkable = (eye: EyeRead): boolean =>
    Boolean(gradeEye(eye).grade) || eye.features.length + eye.diseases.length > 0;
  return findingsMet(read)[0] !== 'routine' || EYES.some((eye) => remarkable(read.eyes[eye]));
}

/** Dates are YYYY-MM-DD. */
export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);
}

/** The day on this machine's calendar. */
export function localDate(time: string | number): string {
  return new Date(time).toLocaleDateString('sv');
}
