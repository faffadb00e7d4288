import { deviation, extent, mean, range } from 'd3-array';
import { z } from 'zod';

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

/** For each column, its origin and its unit. */
export const scalesSchema = z.array(z.tuple([z.number(), z.number()]));
type Scales = z.infer<typeof scalesSchema>;

/** Learns from `rows` to bring each column to mean 0 and deviation 1, or into 0 to 1. */
export function scalesOf(rows: readonly Row[], to: 'standard' | 'unit'): Scales {
  return range(rows[0].length).map((j) => {
    const column = columnOf(rows, j);
    const [low = 0, high = 0] = extent(column);
    return to === 'unit' ? [low, high - low] : [mean(column) ?? 0, deviation(column) ?? 0];
  });
}

export function scaledBy(scales: Scales): (row: Row) => Float32Array {
  return (row) => Float32Array.from(scales, ([origin, unit], j) => (unit > 0 ? (row[j] - origin) / unit : 0));
}

export const scaler = (rows: readonly Row[], to: 'standard' | 'unit'): ((row: Row) => Float32Array) =>
  scaledBy(scalesOf(rows, to));

export function squaredDistance(a: Row, b: Row): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i] - b[i]) * (a[i] - b[i]);
  return squares;
}

export function squaredDistances(rows: readonly Row[]): Float32Array[] {
  const all = rows.map(() => new Float32Array(rows.length));
  for (let i = 0; i < rows.length; i++)
    for (let j = 0; j < i; j++) all[i][j] = all[j][i] = squaredDistance(rows[i], rows[j]);
  return all;
}
