// Subramanya and Bilmes's measure propagation: labels spread over a graph of nearest neighbours.
import { mean, range, sum } from 'd3-array';
import { z } from 'zod';
import type { Answers } from '../questions.ts';
import { neighboursOf, type Neighbour } from './classical.ts';
import { normalised, softmax, type Row } from './classifier.ts';

/** The weight of the tie between a photo's two distributions. */
const TIE = 2;
const MOST_ROUNDS = 300;
/** Where there are no validation photos to choose on. Smoothness weighs the neighbours against a photo's own label. */
const USUAL = { neighbours: 20, smoothness: 0.1 };

type Edges = { index: number; weight: number }[];

/** What a later photo needs to join a graph. `width` is the squared distance at which a weight falls to 1/e. */
export const graphSchema = z.object({
  neighbours: z.int().positive(),
  width: z.number().positive(),
  distributions: z.array(z.array(z.number())).min(1),
});
export type Propagated = z.infer<typeof graphSchema>;

const edgesTo = (near: Neighbour[], width: number): Edges =>
  near.map(({ index, squared }) => ({ index, weight: Math.exp(-squared / width) + 1e-30 }));

/** A directed graph, with weights that fall away exponentially. */
export function weighted(near: Neighbour[][]): { edges: Edges[]; width: number } {
  const width = mean(near.flat(), ({ squared }) => squared) || 1;
  return { edges: near.map((some) => edgesTo(some, width)), width };
}

/** The last entry is "none of these", which the paper's distributions lack. */
export function distributionOf(answers: Answers | undefined): number[] | null {
  const present = answers?.map((answer) => answer ?? 0);
  return present ? normalised([...present, Number(!present.includes(1))]) : null;
}

const logsOf = (q: number[][]): number[][] => q.map((each) => each.map((chance) => Math.log(chance + 1e-12)));

function geometricMean(edges: Edges, logs: number[][]): number[] {
  const all = sum(edges, ({ weight }) => weight);
  return softmax(
    logs[0].map(
      (_, k) => edges.reduce((total, { index, weight }) => total + weight * logs[index][k], 0) / all,
    ),
  );
}

/** Minimises the divergence from the known distributions plus that between neighbours, by alternating p and q. */
export function propagate(
  graph: Edges[],
  known: readonly (number[] | null)[],
  smoothness: number,
): Record<'p' | 'q', number[][]> {
  const edges = graph.map((some, self) => [...some, { index: self, weight: TIE }]);
  const labelled = known.filter((each) => each !== null);
  const classes = labelled[0].length;
  const prior = normalised(range(classes).map((k) => 1e-3 + (mean(labelled, (each) => each[k]) ?? 0)));
  let q = graph.map(() => prior);
  let p = q;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const logs = logsOf(q);
    const before = p;
    p = edges.map((some) => geometricMean(some, logs));
    const pulls = known.map((each) => (each ? [...each] : prior.map(() => 0)));
    edges.forEach((some, from) => {
      for (const { index, weight } of some)
        for (let k = 0; k < classes; k++) pulls[index][k] += smoothness * weight * p[from][k];
    });
    q = pulls.map(normalised);
    if (round > 0 && p.every((each, i) => each.every((chance, k) => Math.abs(chance - before[i][k]) <= 1e-5)))
      break;
  }
  return { p, q };
}

/** The converged distribution of a new unlabelled photo that has no incoming edges. */
export function joinGraph({ width, distributions }: Propagated, near: Neighbour[]): number[] {
  return geometricMean(edgesTo(near, width), logsOf(distributions));
}

/** The chance of each disease for every row. `answers` are those of the first rows; the rest are unlabelled. */
export function spreadDiseases(rows: readonly Row[], answers: readonly Answers[]): number[][] {
  const near = rows.map((row, self) =>
    neighboursOf(row, rows, USUAL.neighbours + 1)
      .filter(({ index }) => index !== self)
      .slice(0, USUAL.neighbours),
  );
  const known = rows.map((_, i) => distributionOf(answers.at(i)));
  return propagate(weighted(near).edges, known, USUAL.smoothness).p.map((chances) => chances.slice(0, -1));
}
