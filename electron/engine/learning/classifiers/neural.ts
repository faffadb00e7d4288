// Small networks trained from nothing. Their weights and batches are seeded, so a study can be repeated.
import * as tf from '@tensorflow/tfjs';
import { range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Row, Table } from './classifier.ts';
import { variablesOf } from '../../networks/values.ts';

const BATCH = 32;

export const seeded = (seed: number): ReturnType<typeof tf.initializers.heUniform> =>
  tf.initializers.heUniform({ seed });

export function* batchesOf<T>(items: readonly T[], size = BATCH): Generator<T[], never> {
  const shuffle = shuffler(randomLcg(0.5));
  for (;;) {
    const order = shuffle([...items]);
    for (let at = 0; at < order.length; at += size) yield order.slice(at, at + size);
  }
}

/** One step down the cross-entropy. `weights` has one for each class. */
export function descend(
  optimiser: tf.Optimizer,
  variables: tf.Variable[],
  logits: () => tf.Tensor,
  labels: number[],
  weights: number[],
): void {
  const targets = labels.map((label) => weights.map((weight, each) => (each === label ? weight : 0)));
  optimiser.minimize(() => tf.logSoftmax(logits()).mul(targets).sum().div(-labels.length), false, variables);
}

export function chancesFrom(logits: () => tf.Tensor): number[][] {
  return tf.tidy(() => tf.softmax(logits()).arraySync() as number[][]);
}

interface Perceptron {
  hidden: number[];
  epochs: number;
  classWeights?: number[];
}

/** ReLU layers and Adam at 0.001. Gives the chances for `tested`. */
export function perceptron(
  { rows, labels, classes }: Table,
  { hidden, epochs, classWeights }: Perceptron,
  tested: readonly Row[],
): number[][] {
  const model = tf.sequential({
    layers: [...hidden, classes].map((units, i) =>
      tf.layers.dense({
        units,
        activation: i < hidden.length ? 'relu' : 'linear',
        kernelInitializer: seeded(i + 1),
        ...(i === 0 && { inputShape: [rows[0].length] }),
      }),
    ),
  });
  const logits = (some: readonly Row[]) => (): tf.Tensor =>
    model.apply(tf.tensor2d(some.map((row) => Array.from(row)))) as tf.Tensor;
  const [optimiser, batches] = [tf.train.adam(0.001), batchesOf(range(rows.length))];
  for (let step = 0; step < epochs * Math.ceil(rows.length / BATCH); step++) {
    const batch = batches.next().value;
    descend(
      optimiser,
      variablesOf(model),
      logits(batch.map((i) => rows[i])),
      batch.map((i) => labels[i]),
      classWeights ?? range(classes).map(() => 1),
    );
  }
  const chances = chancesFrom(logits(tested));
  optimiser.dispose();
  model.dispose();
  return chances;
}
