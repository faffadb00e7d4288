// Walks a tfjs model's layers, for the runtimes that take a whole network in a format of their own.
import type * as tf from '@tensorflow/tfjs';
import type { TokenConfig } from './transformer.ts';

// prettier-ignore
const LAYERS = [
  'Conv2D', 'DepthwiseConv2D', 'Dense', 'Activation', 'Dropout', 'ZeroPadding2D', 'MaxPooling2D', 'UpSampling2D',
  'GlobalAveragePooling2D', 'GlobalMaxPooling2D', 'Reshape', 'Add', 'Multiply', 'Concatenate',
  'AveragePooling2D', 'BatchNormalization',
  'PatchTokens', 'TransformerBlock', 'TokenPooling',
] as const;
const ACTIVATIONS = ['linear', 'relu', 'sigmoid', 'swish'] as const;

export type Activation = (typeof ACTIVATIONS)[number];

export interface LayerConfig extends TokenConfig {
  strides: number[];
  poolSize: number[];
  size: number[];
  targetShape: number[];
  epsilon: number;
  activation: Activation;
  padding: string | number[][];
}

/** For each kind of layer, what adds it to a graph and returns the name of its result. */
export type Converters = Record<(typeof LAYERS)[number], () => string>;

/** A layer that has one of these options must give it one of these values. */
const OPTIONS: Record<string, readonly unknown[]> = {
  activation: ACTIVATIONS,
  useBias: [true],
  dilationRate: [1],
  depthMultiplier: [1],
  interpolation: ['nearest'],
  dataFormat: ['channelsLast'],
  axis: [-1],
  center: [true],
  scale: [true],
};

const takesVector = ({ input }: tf.layers.Layer): boolean => [input].flat()[0].shape.length === 2;

/** Any other reshaping depends on the order of the axes, which differs between runtimes. */
const makesOnePixel = (layer: tf.layers.Layer): boolean =>
  takesVector(layer) && layer.outputShape.slice(1, -1).join() === '1,1';

export function fitsGraph({ layers }: tf.LayersModel): boolean {
  return layers.every((layer) => {
    const kind = layer.getClassName();
    const config = layer.getConfig();
    return (
      (kind === 'InputLayer' || LAYERS.some((name) => name === kind)) &&
      (kind !== 'Reshape' || makesOnePixel(layer)) &&
      (kind !== 'Dense' || takesVector(layer)) &&
      Object.entries(OPTIONS).every(([key, values]) =>
        [config[key] ?? []].flat().every((value) => values.includes(value)),
      )
    );
  });
}

/** For a model that `fitsGraph`. Returns the names of its outputs. */
export function convertLayers(
  model: tf.LayersModel,
  input: string,
  convertersFor: (config: LayerConfig, inputs: string[], weights: tf.Tensor[]) => Converters,
): string[] {
  const names = new Map(model.inputs.map(({ sourceLayer }) => [sourceLayer, input]));
  const namesOf = (layers: tf.layers.Layer[]): string[] => layers.flatMap((layer) => names.get(layer) ?? []);
  // A model lists its layers by depth.
  for (const layer of model.layers.filter((each) => !names.has(each))) {
    const config = layer.getConfig() as unknown as LayerConfig;
    const converters = convertersFor(
      config,
      namesOf(layer.inboundNodes[0].inboundLayers),
      layer.getWeights(),
    );
    names.set(layer, converters[layer.getClassName() as keyof Converters]());
  }
  return namesOf(model.outputs.map(({ sourceLayer }) => sourceLayer));
}
