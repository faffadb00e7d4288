// How much worse than its parent a retrained model may be, in either direction, and still be adopted.
import { figure } from '../../../shared/evaluation.ts';
import type { BeforeAndAfter } from '../../../shared/training.ts';

/** Allows for a few borderline photos among hundreds. */
const SLIGHT_FALL = 0.02;
const LEAST_TRADED_SPECIFICITY = 0.7;
/** The share of healthy eyes from other cameras that may be lost, since fitting one camera costs a little on the rest. */
export const MOST_HEALTHY_LOST = 0.125;
/** An absolute floor, so that small losses cannot add up over versions, and a bad parent cannot excuse its child. */
const LEAST_HEALTHY_PASSED = 0.6;
const ROUNDING = 1e-9;

export const NOT_BETTER = 'It is not better beyond noise.';

const fallOf = ({ before, after }: BeforeAndAfter): number => (before ?? 0) - (after ?? 0);
const fell = ({ name, before, after }: BeforeAndAfter): string =>
  `${name} fell from ${figure(before)} to ${figure(after)}.`;

export function lacks(have: number, need: number, what: string): string[] {
  return have < need ? [`There are too few ${what}: ${have}, where ${need} are needed.`] : [];
}

export const lostSensitivity = (row: BeforeAndAfter): string[] => (fallOf(row) > 0 ? [fell(row)] : []);

export const lostScore = (row: BeforeAndAfter): string[] => (fallOf(row) > SLIGHT_FALL ? [fell(row)] : []);

/** A parent that misses disease is specific for that very reason, so its child may trade some of that for sensitivity. */
export function lostSpecificity(specificity: BeforeAndAfter, sensitivity: BeforeAndAfter): string[] {
  const fall = fallOf(specificity) - ROUNDING;
  const traded = fall <= -fallOf(sensitivity) && (specificity.after ?? 0) >= LEAST_TRADED_SPECIFICITY;
  return fall > SLIGHT_FALL && !traded ? [fell(specificity)] : [];
}

/** `row` is the share of the reference set's healthy eyes that raise no alarm. */
export function lostHealthyEyes(row: BeforeAndAfter): string[] {
  if (row.after === null)
    return [
      'It could not be checked on healthy eyes, since its reference set holds none. The bundled models have some.',
    ];
  if (fallOf(row) > MOST_HEALTHY_LOST) return [fell(row)];
  return row.after < LEAST_HEALTHY_PASSED
    ? [`${row.name} is ${figure(row.after)}, where ${LEAST_HEALTHY_PASSED} is needed.`]
    : [];
}
