// Small networks trained from nothing. Their weights and batches are seeded, so a study can be repeated.
import * as tf from '@tensorflow/tfjs';
import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';

export const BATCH = 32;

export const seeded = (seed: number): ReturnType<typeof tf.initializers.heUniform> =>
  tf.initializers.heUniform({ seed });

export function* batchesOf<T>(items: readonly T[], size = BATCH): Generator<T[], never> {
  const shuffle = shuffler(randomLcg(0.5));
  for (;;) {
    const order = shuffle([...items]);
    for (let at = 0; at < order.length; at += size) yield order.slice(at, at + size);
  }
}

/** One gradient descent step on the cross-entropy. `weights` has one for each class. */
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
