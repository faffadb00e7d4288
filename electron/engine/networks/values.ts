import * as tf from '@tensorflow/tfjs';

/** Computes tensors, reads them and frees them. */
export function valuesOfAll(compute: () => tf.Tensor[]): Float32Array[] {
  // Not returned from `tidy`, which would search every element for a tensor.
  let values: Float32Array[] = [];
  tf.tidy(() => {
    values = compute().map((tensor) => tensor.dataSync<'float32'>());
  });
  // NaN fails every comparison, and so would read as "no disease".
  if (values.some((each) => each.includes(NaN))) throw new Error('A network gave no number.');
  return values;
}

export const valuesOf = (compute: () => tf.Tensor): Float32Array => valuesOfAll(() => [compute()])[0];

export function variablesOf({ trainableWeights }: tf.layers.Layer): tf.Variable[] {
  return trainableWeights.map((weight) => weight.read()).filter((tensor) => tensor instanceof tf.Variable);
}
