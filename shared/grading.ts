import { seriousIn, showsRetina, type Findings } from './findings.ts';
import { suspicionOf } from './screening/eye.ts';

export const GRADES = [0, 1, 2, 3, 4] as const;
export type Grade = (typeof GRADES)[number];

/** IDRiD's scale: no hard exudate, some beyond a disc diameter from the fovea, some within it. */
export type EdemaRisk = 0 | 1 | 2;

/** The international (ICDR) scale. */
export const GRADE_NAMES = ['No retinopathy seen', 'Mild', 'Moderate', 'Severe', 'Proliferative'] as const;

/** Takes the chances of at least grade 1, 2, 3 and 4. If they are not decreasing, the worse grade's chance takes precedence. */
export function gradeChances(atLeast: readonly number[]): number[] {
  const ordered = [1, ...atLeast.map((_, i) => Math.max(...atLeast.slice(i))), 0];
  return GRADES.map((grade) => ordered[grade] - ordered[grade + 1]);
}

export function isReferable({ grade, edemaRisk }: { grade: Grade; edemaRisk: EdemaRisk | null }): boolean {
  return grade >= 2 || edemaRisk === 2;
}

export function referableProbability(probabilities: readonly number[]): number {
  return Math.min(1, probabilities[2] + probabilities[3] + probabilities[4]);
}

/** New vessels are rare and easily overlooked, so at even odds most proliferative eyes would be given a lower grade. */
const PROLIFERATIVE_FROM = 0.2;

/** Referral is decided first, so that the grade never contradicts it. The grade is then the median, limited to that side. */
export function suggestGrade(probabilities: readonly number[], referralThreshold: number): Grade {
  if (referableProbability(probabilities) < referralThreshold) return probabilities[0] <= 0.5 ? 1 : 0;
  if (probabilities[4] >= PROLIFERATIVE_FROM && referableProbability(probabilities) >= 0.5) return 4;
  return probabilities[3] + probabilities[4] >= 0.5 ? 3 : 2;
}

/** Why the photo is referred; false if it is not, and null if there is no retina to judge. */
export function referralReason(findings: Findings): string | false | null {
  if (!showsRetina(findings)) return null;
  const serious = seriousIn(findings);
  const reasons = [
    findings.status === 'ungradable' && 'Ungradable',
    serious.length > 0 && suspicionOf(serious),
    findings.status === 'graded' && findings.grade >= 2 && `${GRADE_NAMES[findings.grade]} retinopathy`,
    findings.status === 'graded' && findings.edemaRisk === 2 && 'Risk of macular edema',
  ];
  return reasons.filter(Boolean).join('; ') || false;
}

/** Where the bands of `risk` begin. */
export const RISK_FROM = { ungradable: 3, referable: 4, urgent: 5 };

/** Higher is read sooner: referable grades and serious flags, ungradable, not yet analysed, doubtful, the rest, no retina. */
export function risk(findings: Findings | null): number {
  if (findings === null) return 2;
  if (!showsRetina(findings)) return -1;
  // A detachment or an occlusion can be as urgent as severe retinopathy.
  if (seriousIn(findings).length > 0 && (findings.status !== 'graded' || findings.grade < 3))
    return RISK_FROM.urgent + findings.referableProbability / 2;
  if (findings.status === 'ungradable') return RISK_FROM.ungradable + findings.referableProbability / 2;
  const doubtful = findings.attention.length > 0 || findings.suspected.length > 0;
  const rank =
    findings.grade >= 2 ? RISK_FROM.referable + findings.grade - 2 : doubtful ? 1.5 : findings.grade;
  return rank + findings.referableProbability / 2;
}
