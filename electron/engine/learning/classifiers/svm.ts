import { mean } from 'd3-array';
import { createRequire } from 'node:module';
import { squaredDistance, type Predictor, type Row, type Table } from './classifier.ts';

interface Svm {
  train: (rows: number[][], labels: readonly number[]) => void;
  predictOneProbability: (row: number[]) => { estimates: { label: number; probability: number }[] };
}

/** LIBSVM's code for a kernel that it is handed ready. It takes minutes to compute one on hundreds of features. */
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

/** LIBSVM, with scikit-learn's defaults. */
export function supportVectors({ rows, labels, classes }: Table, kernel: keyof typeof KERNELS): Predictor {
  const Machine = createRequire(import.meta.url)('libsvm-js/asm') as new (options: object) => Svm;
  const values = rows.flatMap((row) => Array.from(row));
  const centre = mean(values) ?? 0;
  const variance = mean(values, (value) => (value - centre) ** 2) || 1;
  const gamma = 1 / (rows[0].length * variance);
  // Each row starts with its number, from 1.
  const against = (row: Row, i = 0): number[] => [
    i + 1,
    ...rows.map((other) => KERNELS[kernel](row, other, gamma)),
  ];
  const svm = new Machine({ kernel: PRECOMPUTED, probabilityEstimates: true, quiet: true });
  svm.train(rows.map(against), labels);
  return (row) => {
    const { estimates } = svm.predictOneProbability(against(row));
    return Array.from(
      { length: classes },
      (_, label) => estimates.find((each) => each.label === label)?.probability ?? 0,
    );
  };
}
