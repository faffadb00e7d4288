import { showsRetina, type Findings } from '../../../shared/findings.ts';
import { GRADES, referralReason, type Grade } from '../../../shared/grading.ts';

export interface GradedPair {
  truth: Grade;
  findings: Findings;
}

export interface GradeScores {
  photos: number;
  /** Photos that the model gave no grade. They are left out of kappa and the matrix. */
  ungraded: number;
  kappa: number | null;
  /** For grade 2 or worse. An ungradable photo counts as referred, and one not seen as a retina as missed. */
  sensitivity: number | null;
  specificity: number | null;
  auc: number | null;
  /** A row for each true grade, a column for each of the model's. */
  confusion: number[][];
}

const total = (values: number[]): number => values.reduce((a, b) => a + b, 0);
export const mean = (values: number[]): number | null =>
  values.length > 0 ? total(values) / values.length : null;

export function quadraticKappa(confusion: number[][]): number | null {
  const rows = confusion.map(total);
  const columns = confusion.map((_, j) => total(confusion.map((row) => row[j])));
  const cost = (count: (i: number, j: number) => number): number =>
    total(confusion.flatMap((row, i) => row.map((_, j) => count(i, j) * (i - j) ** 2)));
  const byChance = cost((i, j) => (rows[i] * columns[j]) / total(rows));
  return byChance > 0 ? 1 - cost((i, j) => confusion[i][j]) / byChance : null;
}

/** The chance that a positive outscores a negative, with ties as half. */
export function areaUnderRoc(positives: number[], negatives: number[]): number | null {
  if (negatives.length === 0) return null;
  return mean(
    positives.map((p) => total(negatives.map((n) => (Math.sign(p - n) + 1) / 2)) / negatives.length),
  );
}

export function scoreGrades(pairs: readonly GradedPair[]): GradeScores {
  const confusion = GRADES.map(() => GRADES.map(() => 0));
  for (const { truth, findings } of pairs)
    if (findings.status === 'graded') confusion[truth][findings.grade]++;
  const [ill, well] = [true, false].map((side) =>
    pairs.filter(({ truth }) => truth >= 2 === side).map(({ findings }) => findings),
  );
  const chance = (findings: Findings): number => (showsRetina(findings) ? findings.referableProbability : 0);
  return {
    photos: pairs.length,
    ungraded: pairs.length - total(confusion.flat()),
    kappa: quadraticKappa(confusion),
    sensitivity: mean(ill.map((findings) => (referralReason(findings) ? 1 : 0))),
    specificity: mean(well.map((findings) => (referralReason(findings) ? 0 : 1))),
    auc: areaUnderRoc(ill.map(chance), well.map(chance)),
    confusion,
  };
}
