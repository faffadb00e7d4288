import { ascending, quantile, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Estimate } from '../../../shared/evaluation.ts';

const RESAMPLES = 1000;
/** An interval from fewer patients than this would say nothing. */
const FEWEST_PATIENTS = 3;

/** Null where it is not defined, such as sensitivity with no one ill. */
export type Statistic<T> = (cases: readonly T[]) => number | null;

export interface Scored {
  truth: boolean;
  chance: number;
}

export const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);

export function meanOf<T>(value: (each: T) => number | boolean): Statistic<T> {
  return (cases) => ratio(sum(cases.map((each) => Number(value(each)))), cases.length);
}

/** With a percentile bootstrap interval. Whole patients are drawn, since one's photos are not independent. */
export function estimate<T extends { patient: string }>(
  cases: readonly T[],
  statistic: Statistic<T>,
): Estimate | null {
  const value = cases.length > 0 ? statistic(cases) : null;
  if (value === null) return null;
  const patients = [...Map.groupBy(cases, ({ patient }) => patient).values()];
  if (patients.length < FEWEST_PATIENTS) return { value, interval: null };
  const random = randomLcg(0.5);
  const values = Array.from({ length: RESAMPLES }, () =>
    statistic(patients.flatMap(() => patients[Math.floor(random() * patients.length)])),
  );
  const [low, high] = [0.025, 0.975].map((level) => quantile(values, level) ?? value);
  return { value, interval: [low, high] };
}

export function confusionOf(size: number, pairs: readonly (readonly [number, number])[]): number[][] {
  const confusion = Array.from({ length: size }, () => new Array<number>(size).fill(0));
  for (const [truth, called] of pairs) confusion[truth][called]++;
  return confusion;
}

export function quadraticKappa(confusion: number[][]): number | null {
  const rows = confusion.map((row) => sum(row));
  const columns = confusion.map((_, j) => sum(confusion, (row) => row[j]));
  const cost = (count: (i: number, j: number) => number): number =>
    sum(confusion.flatMap((row, i) => row.map((_, j) => count(i, j) * (i - j) ** 2)));
  const byChance = cost((i, j) => (rows[i] * columns[j]) / sum(rows));
  return byChance > 0 ? 1 - cost((i, j) => confusion[i][j]) / byChance : null;
}

/** The true and false calls so far, after each distinct chance from the highest down. */
function calls(cases: readonly Scored[]): { hits: number; misses: number }[] {
  const sorted = cases.toSorted((a, b) => b.chance - a.chance);
  const steps = [{ hits: 0, misses: 0 }];
  let hits = 0;
  sorted.forEach(({ truth, chance }, i) => {
    hits += Number(truth);
    if (chance !== sorted[i + 1]?.chance) steps.push({ hits, misses: i + 1 - hits });
  });
  return steps;
}

/** Empty unless there are cases of both kinds. */
export function rocCurve(cases: readonly Scored[]): [number, number][] {
  const steps = calls(cases);
  const all = steps[steps.length - 1];
  return all.hits && all.misses
    ? steps.map(({ hits, misses }) => [misses / all.misses, hits / all.hits])
    : [];
}

export function precisionRecall(cases: readonly Scored[]): [number, number][] {
  const steps = calls(cases).filter(({ hits }) => hits > 0);
  return steps.map(({ hits, misses }) => [hits / steps[steps.length - 1].hits, hits / (hits + misses)]);
}

/** The chance that a positive outscores a negative, with ties as half. */
export function areaUnderRoc(cases: readonly Scored[]): number | null {
  const curve = rocCurve(cases);
  return curve.length > 0
    ? sum(curve.slice(1), ([x, y], i) => ((x - curve[i][0]) * (y + curve[i][1])) / 2)
    : null;
}

/** Five equal ranges of chance: in each, the chance given, how often it came true, and how many cases it holds. */
export function reliability(cases: readonly Scored[]): { given: number; seen: number; count: number }[] {
  return [...Map.groupBy(cases, ({ chance }) => Math.min(4, Math.floor(chance * 5))).values()]
    .map((bin) => ({
      given: sum(bin, ({ chance }) => chance) / bin.length,
      seen: sum(bin, ({ truth }) => Number(truth)) / bin.length,
      count: bin.length,
    }))
    .sort((a, b) => a.given - b.given);
}

export function calibrationError(cases: readonly Scored[]): number | null {
  return ratio(
    sum(reliability(cases), ({ given, seen, count }) => Math.abs(given - seen) * count),
    cases.length,
  );
}

/** The highest threshold that at least this share of the chances reach. */
export function thresholdKeeping(share: number, chances: readonly number[]): number {
  return chances.toSorted(ascending).at(Math.floor((1 - share) * chances.length + 1e-9)) ?? 1;
}
