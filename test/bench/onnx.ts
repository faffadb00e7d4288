// One of our networks as an ONNX model, so that another runtime can be timed on the same layers and weights.
import * as tf from '@tensorflow/tfjs';

type Attributes = Record<string, number | number[] | string>;

interface Config {
  strides: number[];
  kernelSize: number[];
  poolSize: number[];
  padding: string | number[][];
  activation: string;
  targetShape: number[];
}

const FLOAT = 1;
const valueInfo = (name: string, shape?: number[]) => ({
  name,
  type: { tensorType: { elemType: FLOAT, shape: shape && { dim: shape.map((dimValue) => ({ dimValue })) } } },
});

/** The fields of a ModelProto. It takes `x` with channels first, as ONNX's convolutions do. */
export function asOnnx(model: tf.LayersModel, size: number): object {
  const [nodes, initializer]: object[][] = [[], []];
  function node(opType: string, input: string[], attributes: Attributes = {}) {
    const attribute = Object.entries(attributes).map(([name, value]) =>
      typeof value === 'number'
        ? { name, type: 2, i: value }
        : typeof value === 'string'
          ? { name, type: 3, s: Buffer.from(value) }
          : { name, type: 7, ints: value },
    );
    const name = `n${nodes.length}`;
    nodes.push({ opType, input, output: [name], attribute });
    return name;
  }
  function constant(tensor: tf.Tensor) {
    const name = `c${initializer.length}`;
    initializer.push({ name, dataType: FLOAT, dims: tensor.shape, floatData: [...tensor.dataSync()] });
    return name;
  }
  function wholeNumbers(values: number[]) {
    const name = `c${initializer.length}`;
    initializer.push({ name, dataType: 7, dims: [values.length], int64Data: values });
    return name;
  }
  function activated(x: string, activation: string) {
    if (activation === 'linear') return x;
    if (activation === 'swish') return node('Mul', [x, node('Sigmoid', [x])]);
    return node(activation === 'relu' ? 'Relu' : 'Sigmoid', [x]);
  }
  function convert(layer: tf.layers.Layer, inputs: string[]): string {
    const config = layer.getConfig() as unknown as Config;
    const [[x], [kernel, bias]] = [inputs, layer.getWeights()];
    const convolution = (order: number[], group: number) => {
      const pads = Array<number>(4).fill(config.padding === 'same' ? config.kernelSize[0] >> 1 : 0);
      const weights = [constant(kernel.transpose(order)), constant(bias)];
      return activated(
        node('Conv', [x, ...weights], { strides: config.strides, pads, group }),
        config.activation,
      );
    };
    const converters: Record<string, () => string> = {
      InputLayer: () => 'x',
      Conv2D: () => convolution([3, 2, 0, 1], 1),
      DepthwiseConv2D: () => convolution([2, 3, 0, 1], bias.size),
      ZeroPadding2D() {
        const [[top, bottom], [left, right]] = config.padding as number[][];
        return node('Pad', [x, wholeNumbers([0, 0, top, left, 0, 0, bottom, right])]);
      },
      MaxPooling2D: () => node('MaxPool', [x], { kernel_shape: config.poolSize, strides: config.strides }),
      UpSampling2D: () =>
        node('Resize', [x, '', constant(tf.tensor([1, 1, 2, 2]))], {
          coordinate_transformation_mode: 'asymmetric',
          nearest_mode: 'floor',
        }),
      GlobalAveragePooling2D: () => node('GlobalAveragePool', [x]),
      GlobalMaxPooling2D: () => node('GlobalMaxPool', [x]),
      Reshape: () => x,
      Add: () => node('Add', inputs),
      Multiply: () => node('Mul', inputs),
      Concatenate: () => node('Concat', inputs, { axis: 1 }),
      Activation: () => activated(x, config.activation),
      Dense: () => node('Gemm', [node('Flatten', [x]), constant(kernel), constant(bias)]),
    };
    return converters[layer.getClassName()]();
  }
  const names = new Map<tf.layers.Layer, string>();
  tf.tidy(() => {
    for (const layer of model.layers)
      names.set(
        layer,
        convert(
          layer,
          layer.inboundNodes[0].inboundLayers.flatMap((from) => names.get(from) ?? []),
        ),
      );
  });
  const output = model.outputLayers.map((layer) => valueInfo(names.get(layer) ?? ''));
  const graph = {
    name: 'network',
    node: nodes,
    initializer,
    input: [valueInfo('x', [1, 3, size, size])],
    output,
  };
  return { irVersion: 8, opsetImport: [{ version: 17 }], graph };
}
