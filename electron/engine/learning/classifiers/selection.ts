// Best-first search for a set of columns that each tell the class, and that do not repeat each other (Hall's CFS).
import { greatest, range, rollup, sum } from 'd3-array';
import type { Table } from './classifier.ts';
import { binned } from './tree.ts';

const BINS = 4;
/** Weka's default: the search ends after this many steps without a gain. */
const PATIENCE = 5;

function entropyOf(values: readonly number[]): number {
  const counts = rollup(
    values,
    (same) => same.length / values.length,
    (value) => value,
  );
  return -sum(counts.values(), (share) => share * Math.log2(share));
}

function symmetricUncertainty(a: readonly number[], b: readonly number[]): number {
  const apart = entropyOf(a) + entropyOf(b);
  return apart > 0 ? (2 * (apart - entropyOf(a.map((value, i) => value * 256 + b[i])))) / apart : 0;
}

export function bestFirstColumns({ rows, labels }: Table): number[] {
  const columns = binned(rows, BINS).bins.map((bins) => [...bins]);
  const telling = columns.map((column) => symmetricUncertainty(column, labels));
  const alike = columns.map((a, i) => columns.map((b, j) => (i === j ? 1 : symmetricUncertainty(a, b))));
  const merit = (set: number[]): number =>
    sum(set, (i) => telling[i]) / Math.sqrt(sum(set, (i) => sum(set, (j) => alike[i][j])));

  let best = { set: [] as number[], merit: -1 };
  const open = new Set([best]);
  const tried = new Set<string>();
  for (let stale = 0; stale < PATIENCE; stale++) {
    const from = greatest(open, (each) => each.merit);
    if (!from) break;
    open.delete(from);
    for (const column of range(columns.length).filter((j) => !from.set.includes(j))) {
      const set = [...from.set, column].sort((a, b) => a - b);
      if (tried.has(set.join())) continue;
      tried.add(set.join());
      const next = { set, merit: merit(set) };
      open.add(next);
      if (next.merit > best.merit + 1e-5) [best, stale] = [next, -1];
    }
  }
  return best.set;
}
