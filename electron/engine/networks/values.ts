import * as tf from '@tensorflow/tfjs';

/** Computes a tensor, reads it and frees it. */
export function valuesOf(compute: () => tf.Tensor): Float32Array {
  const tensor = tf.tidy(compute);
  try {
    const values = tensor.dataSync<'float32'>();
    // NaN fails every comparison, and so would read as "no disease".
    if (values.includes(NaN)) throw new Error('A network gave no number.');
    return values;
  } finally {
    tensor.dispose();
  }
}

export function variablesOf({ trainableWeights }: tf.layers.Layer): tf.Variable[] {
  return trainableWeights
    .map((weight) => weight.read())
    .filter((tensor): tensor is tf.Variable => tensor instanceof tf.Variable);
}
