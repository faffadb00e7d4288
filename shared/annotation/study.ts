// How an annotation study is run, and who draws which photo.
import { IDRID_LAYERS, type Layer } from '../layers.ts';
import type { Point } from '../geometry.ts';
import { personKey, samePerson } from '../people.ts';
import type { LayerHead } from './layerHead.ts';
import { SMALLEST_DISPUTE } from './settle.ts';

export interface StudyDesign {
  blindToModel: boolean;
  blindToOthers: boolean;
  /** An assigned photo is finished when these are approved. */
  layers: Layer[];
  smallestDispute: number;
  /** Microns to a pixel, by camera. */
  scales: Partial<Record<string, number | null>>;
}

export const USUAL_DESIGN: StudyDesign = {
  blindToModel: false,
  blindToOthers: false,
  layers: [...IDRID_LAYERS],
  smallestDispute: SMALLEST_DISPUTE,
  scales: {},
};

export interface Blindness {
  model: boolean;
  others: boolean;
}

/** A reviewer's note to one annotator, pinned to a place on a photo. */
export interface Comment {
  uid: string;
  to: string;
  author: string;
  madeAt: string;
  point: Point;
  text: string;
  done: boolean;
}

export type Stage = 'notBegun' | 'begun' | 'sentBack' | 'finished';

export function stageOf(
  annotator: string,
  heads: readonly LayerHead[],
  comments: readonly Comment[],
  layers: readonly Layer[],
): Stage {
  if (comments.some(({ to, done }) => !done && samePerson(to, annotator))) return 'sentBack';
  const own = heads.filter((head) => head.role === 'annotator' && samePerson(head.annotator, annotator));
  if (layers.every((layer) => own.some((head) => head.layer === layer && head.approved))) return 'finished';
  return own.some(({ worked }) => worked) ? 'begun' : 'notBegun';
}

/** A longer gap between two edits is a break. */
const LONGEST_GAP_MS = 120_000;

/** From the times of someone's edits to one photo. It misses the looking before the first. */
export function secondsSpent(times: readonly string[]): number {
  const sorted = times.map((time) => Date.parse(time)).sort((a, b) => a - b);
  return sorted.slice(1).reduce((sum, time, i) => sum + Math.min(LONGEST_GAP_MS, time - sorted[i]), 0) / 1000;
}

export interface Overlap {
  /** How many draw a shared photo. */
  people: number;
  /** How many photos in a hundred are shared. The others get one person. */
  percent: number;
}

/**
 * Whom to add to each photo, given who has it already. Each goes to those with the least work, and then to those who
 * have shared the fewest photos, so that every pair can be compared. The shared photos are spread evenly through the list.
 */
export function handOut(
  photos: readonly (readonly string[])[],
  annotators: readonly string[],
  { people, percent }: Overlap,
): string[][] {
  const counts = new Map<string, number>();
  const pairKey = (a: string, b: string): string => JSON.stringify([a, b].map(personKey).sort());
  const together = (a: string, b: string): number => counts.get(pairKey(a, b)) ?? 0;
  function join(team: string[], name: string): void {
    team.push(name);
    for (const other of team) counts.set(pairKey(name, other), together(name, other) + 1);
  }
  const teams = photos.map((had) => {
    const team: string[] = [];
    for (const name of had) join(team, name);
    return team;
  });
  return teams.map((team, i) => {
    const had = team.length;
    const shared = Math.ceil(((i + 1) * percent) / 100) > Math.ceil((i * percent) / 100);
    const met = (name: string): number => team.reduce((sum, other) => sum + together(name, other), 0);
    while (team.length < (shared ? people : 1)) {
      const next = annotators
        .filter((name) => !team.some((other) => samePerson(other, name)))
        .sort((a, b) => together(a, a) - together(b, b) || met(a) - met(b))
        .at(0);
      if (next === undefined) break;
      join(team, next);
    }
    return team.slice(had);
  });
}
