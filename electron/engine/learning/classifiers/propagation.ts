// Subramanya and Bilmes's measure propagation: labels spread over a graph of nearest neighbours.
import { mean, range } from 'd3-array';
import { neighboursOf } from './classical.ts';
import { normalised, softmax, type Row } from './classifier.ts';
import type { Answers } from '../questions.ts';

/** The weight of the neighbours against a photo's own label, and of the tie between its two distributions. */
const [SMOOTHNESS, TIE] = [0.1, 2];
const NEIGHBOURS = 20;
const MOST_ROUNDS = 300;

export type Graph = { index: number; weight: number }[][];

/** Directed: each row points at its nearest others, with weights that fall away exponentially. */
export function neighbourGraph(rows: readonly Row[], count: number): Graph {
  const near = rows.map((row, self) =>
    neighboursOf(row, rows, count + 1)
      .filter(({ index }) => index !== self)
      .slice(0, count),
  );
  const usual = mean(near.flat(), ({ squared }) => squared) || 1;
  return near.map((some) =>
    some.map(({ index, squared }) => ({ index, weight: Math.exp(-squared / usual) })),
  );
}

/** Minimises the divergence from the known distributions plus that between neighbours, by alternating p and q. */
export function propagate(graph: Graph, known: readonly (number[] | null)[], classes: number): number[][] {
  const edges = graph.map((some, self) => [...some, { index: self, weight: TIE }]);
  const labelled = known.filter((each) => each !== null);
  const prior = normalised(range(classes).map((k) => 1e-3 + (mean(labelled, (each) => each[k]) ?? 0)));
  let q = graph.map(() => prior);
  let p = q;
  for (let [round, moved] = [0, 1]; round < MOST_ROUNDS && moved > 1e-5; round++) {
    const logs = q.map((each) => each.map((chance) => Math.log(chance + 1e-12)));
    const before = p;
    p = edges.map((some) => {
      const all = some.reduce((total, { weight }) => total + weight, 0);
      return softmax(
        prior.map(
          (_, k) => some.reduce((total, { index, weight }) => total + weight * logs[index][k], 0) / all,
        ),
      );
    });
    const pulls = known.map((each) => (each ? [...each] : prior.map(() => 0)));
    edges.forEach((some, from) => {
      for (const { index, weight } of some)
        for (let k = 0; k < classes; k++) pulls[index][k] += SMOOTHNESS * weight * p[from][k];
    });
    q = pulls.map(normalised);
    moved =
      round === 0
        ? 1
        : p.reduce(
            (most, each, i) => Math.max(most, ...each.map((chance, k) => Math.abs(chance - before[i][k]))),
            0,
          );
  }
  return p;
}

/** The chance of each disease for every row. `answers` are those of the first rows; the rest are unlabelled. */
export function spreadDiseases(rows: readonly Row[], answers: readonly Answers[]): number[][] {
  // The last entry is "none of these", which the paper's distributions lack.
  const known = rows.map((_, i) => {
    const present = answers.at(i)?.map((answer) => answer ?? 0);
    return present ? normalised([...present, Number(!present.includes(1))]) : null;
  });
  return propagate(neighbourGraph(rows, NEIGHBOURS), known, answers[0].length + 1).map((chances) =>
    chances.slice(0, -1),
  );
}
