import { mean } from 'd3-array';
import { createRequire } from 'node:module';
import type { Predictor, Table } from './classifier.ts';

interface Svm {
  train: (rows: number[][], labels: readonly number[]) => void;
  predictOneProbability: (row: number[]) => { estimates: { label: number; probability: number }[] };
}

const KERNELS = { linear: '0', polynomial: '1', rbf: '2' };

/** LIBSVM, with scikit-learn's defaults. */
export function supportVectors({ rows, labels, classes }: Table, kernel: keyof typeof KERNELS): Predictor {
  const Machine = createRequire(import.meta.url)('libsvm-js/asm') as new (options: object) => Svm;
  const arrays = rows.map((row) => Array.from(row));
  const centre = mean(arrays, (row) => mean(row)) ?? 0;
  const variance = mean(arrays, (row) => mean(row, (value) => (value - centre) ** 2)) || 1;
  const svm = new Machine({
    kernel: KERNELS[kernel],
    gamma: 1 / (arrays[0].length * variance),
    probabilityEstimates: true,
    quiet: true,
  });
  svm.train(arrays, labels);
  return (row) => {
    const { estimates } = svm.predictOneProbability(Array.from(row));
    return Array.from(
      { length: classes },
      (_, label) => estimates.find((each) => each.label === label)?.probability ?? 0,
    );
  };
}
