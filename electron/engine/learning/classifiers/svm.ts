import { mean } from 'd3-array';
import { createRequire } from 'node:module';
import { squaredDistance, type Predictor, type Row, type Table } from './classifier.ts';

interface Svm {
  train: (rows: number[][], labels: readonly number[]) => void;
  predictOneProbability: (row: number[]) => { estimates: { label: number; probability: number }[] };
}

/** LIBSVM's code for a precomputed kernel. LIBSVM itself takes minutes to compute one on hundreds of features. */
const PRECOMPUTED = '4';

function dot(a: Row, b: Row): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

const KERNELS = {
  linear: dot,
  polynomial: (a, b, gamma) => (gamma * dot(a, b)) ** 3,
  rbf: (a, b, gamma) => Math.exp(-gamma * squaredDistance(a, b)),
} satisfies Record<string, (a: Row, b: Row, gamma: number) => number>;

/** LIBSVM on a precomputed kernel: each row, in training or prediction, holds its similarity to every training row. */
export function kernelMachine({ rows, labels, classes }: Table, cost = 1): Predictor {
  const Machine = createRequire(import.meta.url)('libsvm-js/asm') as new (options: object) => Svm;
  // Each row starts with its number, from 1.
  const numbered = (row: Row, i = 0): number[] => [i + 1, ...Array.from(row)];
  const svm = new Machine({ kernel: PRECOMPUTED, cost, probabilityEstimates: true, quiet: true });
  svm.train(rows.map(numbered), labels);
  return (row) => {
    const { estimates } = svm.predictOneProbability(numbered(row));
    return Array.from(
      { length: classes },
      (_, label) => estimates.find((each) => each.label === label)?.probability ?? 0,
    );
  };
}

/** With scikit-learn's defaults. */
export function supportVectors({ rows, ...table }: Table, kernel: keyof typeof KERNELS): Predictor {
  const values = rows.flatMap((row) => Array.from(row));
  const centre = mean(values) ?? 0;
  const variance = mean(values, (value) => (value - centre) ** 2) || 1;
  const gamma = 1 / (rows[0].length * variance);
  const against = (row: Row): number[] => rows.map((other) => KERNELS[kernel](row, other, gamma));
  const predict = kernelMachine({ ...table, rows: rows.map(against) });
  return (row) => predict(against(row));
}
