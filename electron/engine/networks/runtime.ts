// All that analysis knows of the library that runs a network.
import type * as tf from '@tensorflow/tfjs';

export interface Compiled extends Disposable {
  /** Channels last, in and out. The caller disposes of the outputs. */
  run: (input: tf.Tensor) => Promise<tf.Tensor[]>;
}

/** The lowest precision that a network tolerates. A runtime may use a higher one. */
export type Precision = 'float32' | 'bfloat16';

/** Readies a model, with the weights that it has now, for one picture at a time of this shape. */
export type Runtime = (
  model: tf.LayersModel,
  inputShape: number[],
  precision?: Precision,
) => Promise<Compiled>;

/** The slowest, but it runs any layer on any tfjs back end. */
export const layerByLayer: Runtime = (model) =>
  Promise.resolve({
    run: (input) => Promise.resolve([model.predict(input)].flat()),
    [Symbol.dispose]: () => undefined,
  });
