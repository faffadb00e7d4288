// Combines several people's masks of one layer, pixel by pixel.
import { pushRun, type Mask } from '../masks/mask.ts';

export const VOTE_METHODS = { majority: 'majority vote', staple: 'STAPLE' };
export type VoteMethod = keyof typeof VOTE_METHODS;

export const APPROVALS = ['none', 'undisputed', 'all'] as const;

/** Each person is a bit of a 32-bit number. */
export const MOST_VOTERS = 30;
const MOST_ROUNDS = 10_000;
const SETTLED = 1e-7;

/** Visits each stretch of pixels that someone marks, with a bit set for each person who does. */
function forEachStretch(
  masks: readonly Mask[],
  visit: (start: number, end: number, voters: number) => void,
): void {
  const edges = Float64Array.from(
    masks.flatMap((mask, person) => Array.from(mask, (at) => at * 32 + person)),
  ).sort();
  let voters = 0;
  let start = 0;
  for (const edge of edges) {
    const at = Math.floor(edge / 32);
    if (voters !== 0 && at > start) visit(start, at, voters);
    voters ^= 1 << (edge % 32);
    start = at;
  }
}

const marks = (voters: number, person: number): number => (voters >> person) & 1;
const total = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/**
 * STAPLE (Warfield, Zou and Wells 2004): estimates each person's sensitivity and specificity in turn with the truth.
 * Pixels that the same people mark are alike, so it works on those groups. Returns each group's chance of being marked.
 */
function staple(pixelsBy: Map<number, number>, people: number): Map<number, number> {
  const groups = [...pixelsBy].map(([voters, pixels]) => ({ voters, pixels, chance: 0 }));
  const everyone = Array.from({ length: people }, (_, person) => person);
  for (const group of groups)
    group.chance = total(everyone.map((person) => marks(group.voters, person))) / people;
  const weigh = (weight: (group: (typeof groups)[number]) => number): number =>
    total(groups.map((group) => group.pixels * weight(group)));
  const prior = weigh(({ chance }) => chance) / weigh(() => 1);
  let before: number[] = [];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const marked = weigh(({ chance }) => chance);
    const unmarked = weigh(({ chance }) => 1 - chance);
    const sensitivity = everyone.map(
      (person) => weigh(({ voters, chance }) => chance * marks(voters, person)) / marked || 0,
    );
    const specificity = everyone.map(
      (person) => weigh(({ voters, chance }) => (1 - chance) * (1 - marks(voters, person))) / unmarked || 0,
    );
    for (const group of groups) {
      let present = prior;
      let absent = 1 - prior;
      for (const person of everyone) {
        present *= marks(group.voters, person) ? sensitivity[person] : 1 - sensitivity[person];
        absent *= marks(group.voters, person) ? 1 - specificity[person] : specificity[person];
      }
      group.chance = present / (present + absent) || 0;
    }
    const now = [...sensitivity, ...specificity];
    if (now.every((value, i) => Math.abs(value - before[i]) < SETTLED)) break;
    before = now;
  }
  return new Map(groups.map(({ voters, chance }) => [voters, chance]));
}

/** In a majority vote a tie counts as marked, since a lesion that is dropped is the worse mistake. */
export function vote(masks: readonly Mask[], method: VoteMethod, pixels: number): Mask {
  const pixelsBy = new Map<number, number>();
  forEachStretch(masks, (start, end, voters) =>
    pixelsBy.set(voters, (pixelsBy.get(voters) ?? 0) + end - start),
  );
  pixelsBy.set(0, pixels - total([...pixelsBy.values()]));
  const chances = method === 'staple' ? staple(pixelsBy, masks.length) : null;
  const wins = (voters: number): boolean =>
    chances
      ? (chances.get(voters) ?? 0) > 0.5
      : 2 * total(masks.map((_, person) => marks(voters, person))) >= masks.length;
  const edges: number[] = [];
  forEachStretch(masks, (start, end, voters) => wins(voters) && pushRun(edges, start, end));
  return Uint32Array.from(edges);
}
