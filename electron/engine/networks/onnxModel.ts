// Writes a tfjs model as an ONNX one, in memory. So one file of weights serves every runtime, retrained ones included.
import * as tf from '@tensorflow/tfjs';
import protobuf from 'protobufjs';
import { convertLayers, type Activation, type Converters, type LayerConfig } from './layerGraph.ts';
import { TOKEN_LAYERS, type TokenKind, type TokenOps } from './transformer.ts';

/** The fields of onnx.proto that are needed. */
const SCHEMA = `syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string op = 4; repeated Attribute attributes = 5; }
  message Attribute { optional string name = 1; optional int64 i = 3; optional string s = 4; repeated int64 ints = 8; optional int32 type = 20; }
  message Tensor { repeated int64 dims = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 type = 1; optional Shape shape = 2; }
  message Shape { repeated Dimension dims = 1; }
  message Dimension { optional int64 size = 1; }`;
const MODEL = protobuf.parse(SCHEMA).root.lookupType('Model');
const ELEMENT = { float: 1, int64: 7 };
const ATTRIBUTE = { int: 2, string: 3, ints: 7 };

const ONNX_EPSILON = 1e-5;

export const ONNX_INPUT = 'input';

function attribute([name, value]: [string, number | number[] | string]): object {
  if (typeof value === 'number') return { name, type: ATTRIBUTE.int, i: value };
  if (typeof value === 'string') return { name, type: ATTRIBUTE.string, s: value };
  return { name, type: ATTRIBUTE.ints, ints: value };
}

const declared = (name: string, shape?: number[]): object => ({
  name,
  type: { tensor: { type: ELEMENT.float, shape: shape && { dims: shape.map((size) => ({ size })) } } },
});

/** Its input and outputs have four axes, channels last. Within, channels come first, and a vector is a picture of one pixel. */
export function asOnnx(model: tf.LayersModel, inputShape: number[]): Uint8Array {
  const nodes: object[] = [];
  const constants: object[] = [];
  function node(
    op: string,
    inputs: string[],
    attributes: Record<string, number | number[] | string> = {},
  ): string {
    const name = `n${nodes.length}`;
    nodes.push({ op, inputs, outputs: [name], attributes: Object.entries(attributes).map(attribute) });
    return name;
  }
  function constant(values: Float32Array | BigInt64Array, dims = [values.length]): string {
    const name = `c${constants.length}`;
    const type = values instanceof Float32Array ? ELEMENT.float : ELEMENT.int64;
    constants.push({
      name,
      type,
      dims,
      data: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    });
    return name;
  }
  const weight = (tensor: tf.Tensor): string => constant(tensor.dataSync<'float32'>(), tensor.shape);
  const activations: Record<Activation, (x: string) => string> = {
    linear: (x) => x,
    relu: (x) => node('Relu', [x]),
    sigmoid: (x) => node('Sigmoid', [x]),
    swish: (x) => node('Mul', [x, node('Sigmoid', [x])]),
  };

  const whole = (values: number[]): string => constant(BigInt64Array.from(values, BigInt));
  const scalar = (value: number): string => constant(Float32Array.of(value), []);
  const ops: TokenOps<string> = {
    scalar,
    unary: (op, x) => (op === 'Square' ? node('Pow', [x, scalar(2)]) : node(op, [x])),
    binary: (op, a, b) => node(op, [a, b]),
    reduce: (op, x, axis) => node(`Reduce${op}`, [x], { axes: [axis] }),
    reshape: (x, shape) => node('Reshape', [x, whole(shape)]),
    transpose: (x, perm) => node('Transpose', [x], { perm }),
    slice: (x, from, to) => node('Slice', [x, whole([from]), whole([to]), whole([0])]),
    concat: (parts) => node('Concat', parts, { axis: 0 }),
  };

  function converters(config: LayerConfig, inputs: string[], own: tf.Tensor[]): Converters {
    const [x] = inputs;
    const [kernel, bias] = own;
    const tokens = (kind: TokenKind, from = x): string =>
      TOKEN_LAYERS[kind](ops, from, own.map(weight), config);
    const window = (): Record<string, number[] | string> => ({
      strides: config.strides,
      ...(config.padding === 'same' && { auto_pad: 'SAME_UPPER' }),
    });
    const convolved = (filters: tf.Tensor, attributes = {}): string =>
      activations[config.activation](node('Conv', [x, weight(filters), weight(bias)], attributes));
    return {
      Conv2D: () => convolved(kernel.transpose([3, 2, 0, 1]), window()),
      DepthwiseConv2D: () => convolved(kernel.transpose([2, 3, 0, 1]), { ...window(), group: bias.size }),
      Dense: () => convolved(kernel.transpose().reshape([bias.size, -1, 1, 1])),
      Activation: () => activations[config.activation](x),
      Dropout: () => x,
      ZeroPadding2D() {
        const [[top, bottom], [left, right]] = config.padding as number[][];
        return node('Pad', [x, whole([0, 0, top, left, 0, 0, bottom, right])]);
      },
      MaxPooling2D: () => node('MaxPool', [x], { ...window(), kernel_shape: config.poolSize }),
      AveragePooling2D: () => node('AveragePool', [x], { ...window(), kernel_shape: config.poolSize }),
      BatchNormalization() {
        const [gamma, beta, mean, variance] = own;
        // ONNX adds an epsilon of its own.
        const padded = variance.add(config.epsilon - ONNX_EPSILON);
        return node('BatchNormalization', [x, ...[gamma, beta, mean, padded].map(weight)]);
      },
      UpSampling2D: () =>
        node('Resize', [x, '', constant(Float32Array.of(1, 1, ...config.size))], {
          coordinate_transformation_mode: 'asymmetric',
          nearest_mode: 'floor',
        }),
      GlobalAveragePooling2D: () => node('GlobalAveragePool', [x]),
      GlobalMaxPooling2D: () => node('GlobalMaxPool', [x]),
      Reshape: () => x,
      Add: () => inputs.reduce((a, b) => node('Add', [a, b])),
      Multiply: () => inputs.reduce((a, b) => node('Mul', [a, b])),
      Concatenate: () => node('Concat', inputs, { axis: 1 }),
      PatchTokens: () => tokens('PatchTokens', ops.transpose(x, [0, 2, 3, 1])),
      TransformerBlock: () => tokens('TransformerBlock'),
      TokenPooling: () => ops.reshape(tokens('TokenPooling'), [1, -1, 1, 1]),
    };
  }

  const input = node('Transpose', [ONNX_INPUT], { perm: [0, 3, 1, 2] });
  const outputs = tf
    .tidy(() => convertLayers(model, input, converters))
    .map((name) => declared(node('Transpose', [name], { perm: [0, 2, 3, 1] })));
  const graph = { name: 'network', nodes, constants, inputs: [declared(ONNX_INPUT, inputShape)], outputs };
  return MODEL.encode({ irVersion: 8, opsets: [{ version: 17 }], graph }).finish();
}
