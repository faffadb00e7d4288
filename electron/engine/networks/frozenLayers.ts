// The grading network in two parts: the lower layers, which are frozen, and the upper ones, which the app fine-tunes.
import * as tf from '@tensorflow/tfjs';
import type { Network } from './network.ts';
import { variablesOf } from './values.ts';

/** The name that stored models give their last frozen layer. */
const LAST_FROZEN = 'waist';

function layersOf({ model }: Network, part: 'lower' | 'upper'): tf.layers.Layer[] {
  // A model lists its layers by depth, and every path runs through that one.
  const last = model.layers.indexOf(model.getLayer(LAST_FROZEN));
  return part === 'lower' ? model.layers.slice(0, last + 1) : model.layers.slice(last);
}

function run([first, ...rest]: tf.layers.Layer[], input: tf.Tensor): tf.Tensor {
  return tf.tidy(() => {
    const outputs = new Map([[first, input]]);
    let output = input;
    for (const layer of rest) {
      const inputs = layer.inboundNodes[0].inboundLayers.flatMap((source) => outputs.get(source) ?? []);
      output = layer.apply(inputs.length === 1 ? inputs[0] : inputs) as tf.Tensor;
      outputs.set(layer, output);
    }
    return output;
  });
}

export const frozenMaps = (network: Network, input: tf.Tensor): tf.Tensor =>
  run(layersOf(network, 'lower'), input);

export const frozenChannels = ({ model }: Network): number =>
  (model.getLayer(LAST_FROZEN).outputShape as number[])[3];

/** The features of each photo, from the maps that the frozen layers gave. */
export function featuresFromMaps(network: Network, maps: readonly Float32Array[]): tf.Tensor {
  const channels = frozenChannels(network);
  const side = Math.sqrt(maps[0].length / channels);
  return tf.tidy(() =>
    run(layersOf(network, 'upper'), tf.stack(maps.map((each) => tf.tensor3d(each, [side, side, channels])))),
  );
}

export const tunedVariables = (network: Network): tf.Variable[] =>
  layersOf(network, 'upper').flatMap(variablesOf);
