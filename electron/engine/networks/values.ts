import * as tf from '@tensorflow/tfjs';
import { unlessCardFails } from './webgpu.ts';

function checked(values: Float32Array): Float32Array {
  // NaN fails every comparison, and so would read as "no disease".
  if (values.includes(NaN)) throw new Error('A network gave no number.');
  return values;
}

/** Computes tensors, reads them and frees them, on any back end. */
export function awaitValues(compute: () => tf.Tensor[]): Promise<Float32Array[]> {
  return unlessCardFails(async () => {
    const tensors = tf.tidy(compute);
    try {
      return (await Promise.all(tensors.map((tensor) => tensor.data<'float32'>()))).map(checked);
    } finally {
      tf.dispose(tensors);
    }
  });
}

/** The same for one tensor, at once, which WebGPU cannot do. */
export function valuesOf(compute: () => tf.Tensor): Float32Array {
  const tensor = tf.tidy(compute);
  try {
    return checked(tensor.dataSync<'float32'>());
  } finally {
    tensor.dispose();
  }
}

export function variablesOf({ trainableWeights }: tf.layers.Layer): tf.Variable[] {
  return trainableWeights
    .map((weight) => weight.read())
    .filter((tensor): tensor is tf.Variable => tensor instanceof tf.Variable);
}
