import { sigmoid } from '../networks/heads.ts';

const MOST_SWEEPS = 80;
/** The convergence tolerance, in logits. */
const SETTLED = 1e-3;

export interface Column {
  values: Float32Array;
  /** The weight costs half of this times its squared distance from `prior`. */
  penalty: number;
  prior: number;
  least?: number;
}

export interface Rows {
  offsets: Float32Array;
  /** From 0 to 1. */
  targets: Float32Array;
  weights: Float32Array;
}

/**
 * Penalised logistic regression, by coordinate descent on Jaakkola and Jordan's bound. Unlike Newton's method it
 * cannot overshoot where the starting model is confidently wrong, which is just when it is needed.
 */
export function fitLogistic(columns: readonly Column[], { offsets, targets, weights }: Rows): number[] {
  const fitted = columns.map(({ prior }) => prior);
  const logits = Float64Array.from(offsets);
  for (const { values, prior } of columns)
    for (let i = 0; i < logits.length; i++) logits[i] += prior * values[i];

  for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > SETTLED; sweep++) {
    const before = logits.slice();
    const curvature = logits.map(
      (z, i) => weights[i] * (Math.abs(z) < 1e-6 ? 0.25 : Math.tanh(z / 2) / (2 * z)),
    );
    const slope = logits.map((z, i) => weights[i] * (targets[i] - sigmoid(z)));
    columns.forEach(({ values, penalty, prior, least = -Infinity }, j) => {
      let pull = penalty * (prior - fitted[j]);
      let stiffness = penalty;
      for (let i = 0; i < values.length; i++) {
        pull += slope[i] * values[i];
        stiffness += curvature[i] * values[i] * values[i];
      }
      const step = Math.max(pull / stiffness, least - fitted[j]);
      fitted[j] += step;
      for (let i = 0; i < values.length; i++) {
        logits[i] += step * values[i];
        slope[i] -= step * curvature[i] * values[i];
      }
    });
    moved = logits.reduce((most, z, i) => Math.max(most, Math.abs(z - before[i])), 0);
  }
  return fitted;
}
