import { deviation, extent, mean, range } from 'd3-array';

export type Row = ArrayLike<number>;

export interface Table {
  rows: readonly Row[];
  /** From 0 to one less than `classes`. */
  labels: readonly number[];
  classes: number;
}

/** Gives the chance of each class. */
export type Predictor = (row: Row) => number[];

export const columnOf = (rows: readonly Row[], column: number): number[] => rows.map((row) => row[column]);

export function normalised(weights: readonly number[]): number[] {
  const all = weights.reduce((a, b) => a + b);
  return weights.map((weight) => (all > 0 ? weight / all : 1 / weights.length));
}

export function softmax(scores: readonly number[]): number[] {
  const top = Math.max(...scores);
  return normalised(scores.map((score) => Math.exp(score - top)));
}

/** Learns from `rows` to bring each column to mean 0 and deviation 1, or into 0 to 1. */
export function scaler(rows: readonly Row[], to: 'standard' | 'unit'): (row: Row) => Float32Array {
  const scales = range(rows[0].length).map((j) => {
    const column = columnOf(rows, j);
    const [low = 0, high = 0] = extent(column);
    return to === 'unit' ? [low, high - low] : [mean(column) ?? 0, deviation(column) ?? 0];
  });
  return (row) => Float32Array.from(scales, ([origin, unit], j) => (unit > 0 ? (row[j] - origin) / unit : 0));
}

export function squaredDistance(a: Row, b: Row): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i] - b[i]) * (a[i] - b[i]);
  return squares;
}
