import * as tf from '@tensorflow/tfjs';
import { range, sum } from 'd3-array';
import { z } from 'zod';
import { variablesOf } from '../../networks/values.ts';
import { softmax, type Predictor, type Row, type Table } from './classifier.ts';
import { BATCH, batchesOf, descend, seeded } from './neural.ts';

/** For each unit, its weights and then its bias. */
export const layersSchema = z.array(z.array(z.array(z.number())));
export type Layers = z.infer<typeof layersSchema>;

interface Shape {
  hidden: number[];
  epochs: number;
  classWeights?: number[];
}

/** ReLU layers and Adam at 0.001. */
export function perceptron(
  { rows, labels, classes }: Table,
  { hidden, epochs, classWeights }: Shape,
): Layers {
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
  const optimiser = tf.train.adam(0.001);
  const batches = batchesOf(range(rows.length));
  for (let step = 0; step < epochs * Math.ceil(rows.length / BATCH); step++) {
    const batch = batches.next().value;
    descend(
      optimiser,
      variablesOf(model),
      () => model.apply(tf.tensor2d(batch.map((i) => Array.from(rows[i])))) as tf.Tensor,
      batch.map((i) => labels[i]),
      classWeights ?? range(classes).map(() => 1),
    );
  }
  const layers = model.layers.map((layer) =>
    tf.tidy(() => {
      const [kernel, bias] = layer.getWeights();
      return tf.concat([kernel, bias.expandDims()]).transpose().arraySync() as number[][];
    }),
  );
  optimiser.dispose();
  model.dispose();
  return layers;
}

export function throughLayers(layers: Layers): Predictor {
  const applied = (row: Row, units: number[][]): number[] =>
    units.map((weights) => sum(weights, (weight, j) => weight * (j < row.length ? row[j] : 1)));
  const relu = (value: number): number => Math.max(0, value);
  const [first, ...others] = layers;
  return (row) =>
    softmax(others.reduce((sums, units) => applied(sums.map(relu), units), applied(row, first)));
}
