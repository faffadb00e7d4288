// A figure on the Quality screen carries the visits that it counts, so that a click can open them.
import { z } from 'zod';
import { MOST_CASES } from '../../../../shared/screening/lists.ts';
import { personKey, samePerson } from '../../../../shared/people.ts';

export interface Cases {
  count: number;
  /** The latest of their visits. */
  visitIds: number[];
}

export interface Rate {
  of: Cases;
  /** The cases that count towards it, and the others. */
  hits: Cases;
  misses: Cases;
  /** Null without cases. */
  estimate: { value: number; interval: [number, number] } | null;
}

export function casesOf(counted: readonly { visitId: number }[]): Cases {
  const ids = [...new Set(counted.map(({ visitId }) => visitId))];
  return { count: counted.length, visitIds: ids.sort((a, b) => b - a).slice(0, MOST_CASES) };
}

/** Wilson's 95% interval, which stays sensible with few cases and at 0 or 100%. */
export function wilson(hits: number, total: number): [number, number] {
  const z2 = 1.959964 ** 2;
  const centre = (hits + z2 / 2) / (total + z2);
  const half = Math.sqrt(z2 * ((hits * (total - hits)) / total + z2 / 4)) / (total + z2);
  return [Math.max(0, centre - half), Math.min(1, centre + half)];
}

export function rateOf<Case extends { visitId: number }>(
  all: readonly Case[],
  isHit: (each: Case) => boolean,
): Rate {
  const hits = all.filter(isHit);
  return {
    of: casesOf(all),
    hits: casesOf(hits),
    misses: casesOf(all.filter((each) => !isHit(each))),
    estimate:
      all.length > 0 ? { value: hits.length / all.length, interval: wilson(hits.length, all.length) } : null,
  };
}

const day = z.iso.date('Enter a whole date.').nullable().default(null);
export const filterSchema = z.object({
  from: day,
  to: day,
  camera: z.string().nullable().default(null),
  grader: z.string().nullable().default(null),
});
export type Filter = z.infer<typeof filterSchema>;

export interface Filed {
  /** Of the photos. */
  date: string | null;
  cameras: string[];
  graders: string[];
}

/** A visit with no date is left out once any date is asked for. */
export const passes = ({ date, cameras, graders }: Filed, { from, to, camera, grader }: Filter): boolean =>
  (from === null || (date !== null && date >= from)) &&
  (to === null || (date !== null && date <= to)) &&
  (camera === null || cameras.includes(camera)) &&
  (grader === null || graders.some((each) => samePerson(each, grader)));

/** One spelling of each name, in order. */
export const distinct = (names: readonly string[]): string[] =>
  [...new Map(names.map((name) => [personKey(name), name])).values()].sort((a, b) => a.localeCompare(b));
