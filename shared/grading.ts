import type { Findings } from './findings.ts';

export const GRADES = [0, 1, 2, 3, 4] as const;
export type Grade = (typeof GRADES)[number];

/** IDRiD's scale: no hard exudate, some beyond a disc diameter from the fovea, some within it. */
export type EdemaRisk = 0 | 1 | 2;

/** The international (ICDR) scale. */
export const GRADE_NAMES = ['No retinopathy seen', 'Mild', 'Moderate', 'Severe', 'Proliferative'] as const;

export function referableProbability(probabilities: readonly number[]): number {
  return Math.min(1, probabilities[2] + probabilities[3] + probabilities[4]);
}

/** Referral is decided first and the grade within that side, so that the two never disagree. */
export function suggestGrade(probabilities: readonly number[], referralThreshold: number): Grade {
  const referable = referableProbability(probabilities);
  if (referable < referralThreshold) return probabilities[1] >= probabilities[0] ? 1 : 0;
  if (probabilities[4] >= referable / 2) return 4;
  return probabilities[3] + probabilities[4] >= referable / 2 ? 3 : 2;
}

/** Why the photo is referred; false if it is not, and null if there is no retina to judge. */
export function referralReason(findings: Findings): string | false | null {
  if (findings.status === 'ungradable') return 'Ungradable';
  if (findings.status !== 'graded') return null;
  return findings.grade >= 2 && `${GRADE_NAMES[findings.grade]} retinopathy`;
}

/** Higher is read sooner: referable grades, ungradable, not yet analysed, the other grades, and no retina. */
export function risk(findings: Findings | null): number {
  if (findings === null) return 2;
  if (findings.status === 'ungradable') return 3 + findings.referableProbability / 2;
  if (findings.status !== 'graded') return -1;
  return findings.grade + (findings.grade >= 2 ? 2 : 0) + findings.referableProbability / 2;
}
