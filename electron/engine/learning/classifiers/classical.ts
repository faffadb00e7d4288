import { max, mean, range, sum } from 'd3-array';
import { sigmoid } from '../../networks/heads.ts';
import { fitLogistic } from '../logistic.ts';
import {
  columnOf,
  normalised,
  softmax,
  squaredDistance,
  type Predictor,
  type Row,
  type Table,
} from './classifier.ts';

function moments(values: number[]): { centre: number; variance: number } {
  const centre = mean(values) ?? 0;
  return { centre, variance: mean(values, (value) => (value - centre) ** 2) ?? 0 };
}

/** Gaussian naive Bayes. */
export function naiveBayes({ rows, labels, classes }: Table): Predictor {
  const columns = range(rows[0].length);
  const floor = 1e-9 * (max(columns, (j) => moments(columnOf(rows, j)).variance) || 1);
  const models = range(classes).map((label) => {
    const own = rows.filter((_, i) => labels[i] === label);
    return { prior: Math.log(own.length), spreads: columns.map((j) => moments(columnOf(own, j))) };
  });
  return (row) =>
    softmax(
      models.map(
        ({ prior, spreads }) =>
          prior -
          sum(
            spreads,
            ({ centre, variance }, j) =>
              Math.log(variance + floor) + (row[j] - centre) ** 2 / (variance + floor),
          ) /
            2,
      ),
    );
}

export interface Neighbour {
  index: number;
  squared: number;
}

/** Nearest first. */
export function nearestOf(squaredDistances: ArrayLike<number>, count: number): Neighbour[] {
  return Array.from(squaredDistances, (squared, index) => ({ index, squared }))
    .sort((a, b) => a.squared - b.squared)
    .slice(0, count);
}

export function neighboursOf(row: Row, among: readonly Row[], count: number): Neighbour[] {
  return nearestOf(
    among.map((other) => squaredDistance(row, other)),
    count,
  );
}

export function nearestNeighbours({ rows, labels, classes }: Table, count = 5): Predictor {
  return (row) => {
    const near = neighboursOf(row, rows, count);
    return normalised(
      range(classes).map((label) => near.filter(({ index }) => labels[index] === label).length),
    );
  };
}

/** Each class against the rest, with scikit-learn's default penalty. */
export function logisticRegression({ rows, labels, classes }: Table): Predictor {
  const centres = range(rows[0].length).map((j) => mean(columnOf(rows, j)) ?? 0);
  const ones = new Float32Array(rows.length).fill(1);
  const columns = [
    { values: ones, penalty: 1e-6, prior: 0 },
    ...centres.map((centre, j) => ({
      values: Float32Array.from(rows, (row) => row[j] - centre),
      penalty: 1,
      prior: 0,
    })),
  ];
  const fits = range(classes).map((label) =>
    fitLogistic(columns, {
      offsets: new Float32Array(rows.length),
      weights: ones,
      targets: Float32Array.from(labels, (each) => Number(each === label)),
    }),
  );
  return (row) =>
    normalised(
      fits.map(([bias, ...weights]) =>
        sigmoid(bias + sum(weights, (weight, j) => weight * (row[j] - centres[j]))),
      ),
    );
}
