// Runs a network as one TensorFlow graph. TensorFlow then fuses each convolution with its bias and activation, and
// reuses its buffers, neither of which it can do when tfjs hands it an operation at a time.
import * as tf from '@tensorflow/tfjs';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { convertLayers, type Activation, type Converters, type LayerConfig } from './layerGraph.ts';
import type { Runtime } from './runtime.ts';
import { TOKEN_LAYERS, type TokenKind, type TokenOps } from './transformer.ts';

/** The part of tfjs-node's back end that its own `loadSavedModel` uses, which takes only the binary format. */
interface GraphRunner {
  isUsingGpuDevice: boolean;
  loadSavedModelMetaGraph: (folder: string, tags: string) => number;
  runSavedModel: (id: number, fed: tf.Tensor[], as: { name: string }[], wanted: string[]) => tf.Tensor[];
  deleteSavedModel: (id: number) => void;
}

const ints = (values: number[]): string => `list { ${values.map((value) => `i: ${value}`).join(' ')} }`;
const shapeOf = (sizes: number[]): string => sizes.map((size) => `dim { size: ${size} }`).join(' ');
const FLOAT = 'type: DT_FLOAT';
const BFLOAT16 = 'type: DT_BFLOAT16';
const BINARY = { Add: 'AddV2', Sub: 'Sub', Mul: 'Mul', Div: 'RealDiv', MatMul: 'BatchMatMulV2' };

/** The graph in protobuf's text format. Weights are fed like the input, so it holds none. */
function describe(
  model: tf.LayersModel,
  inputShape: number[],
  type: string,
): { text: string; input: string; weights: Map<string, tf.Tensor>; outputs: string[] } {
  const nodes: string[] = [];
  const weights = new Map<string, tf.Tensor>();
  function add(op: string, inputs: string[], attributes: Record<string, string>): string {
    const name = `n${nodes.length}`;
    const fields = [
      ...inputs.map((input) => `input: "${input}"`),
      ...Object.entries(attributes).map(([key, value]) => `attr { key: "${key}" value { ${value} } }`),
    ];
    nodes.push(`node { name: "${name}" op: "${op}" ${fields.join(' ')} }`);
    return name;
  }
  const op = (name: string, inputs: string[], attributes = {}): string =>
    add(name, inputs, { T: type, ...attributes });
  const cast = (x: string, SrcT = FLOAT, DstT = type): string =>
    SrcT === DstT ? x : add('Cast', [x], { SrcT, DstT });
  const fed = (shape: number[]): string =>
    add('Placeholder', [], { dtype: FLOAT, shape: `shape { ${shapeOf(shape)} }` });
  const whole = (values: number[], shape = [values.length]): string =>
    add('Const', [], {
      dtype: 'type: DT_INT32',
      value: `tensor { dtype: DT_INT32 tensor_shape { ${shapeOf(shape)} } int_val: [${values.join()}] }`,
    });
  const input = fed(inputShape);
  const ops: TokenOps<string> = {
    scalar: (value) =>
      cast(
        add('Const', [], {
          dtype: FLOAT,
          value: `tensor { dtype: DT_FLOAT tensor_shape { } float_val: ${value} }`,
        }),
      ),
    unary: (name, x) => op(name, [x]),
    binary: (name, a, b) => op(BINARY[name], [a, b]),
    reduce: (name, x, axis) => op(name, [x, whole([axis])], { keep_dims: 'b: true' }),
    reshape: (x, shape) => op('Reshape', [x, whole(shape)]),
    transpose: (x, order) => op('Transpose', [x, whole(order)]),
    slice: (x, from, to) =>
      op('StridedSlice', [x, whole([from]), whole([to]), whole([1])], { Index: 'type: DT_INT32' }),
    concat: (parts) => op('ConcatV2', [...parts, whole([0], [])], { N: `i: ${parts.length}` }),
  };

  function converters(config: LayerConfig, inputs: string[], own: tf.Tensor[]): Converters {
    const [x] = inputs;
    const held = own.map((weight) => {
      const name = fed(weight.shape);
      weights.set(name, weight);
      return cast(name);
    });
    const [kernel, bias] = held;
    const tokens = (kind: TokenKind) => (): string => TOKEN_LAYERS[kind](ops, x, held, config);
    const activations: Record<Activation, (y: string) => string> = {
      linear: (y) => y,
      relu: (y) => op('Relu', [y]),
      sigmoid: (y) => op('Sigmoid', [y]),
      swish: (y) => op('Mul', [y, op('Sigmoid', [y])]),
    };
    const biased = (y: string): string => activations[config.activation](op('BiasAdd', [y, bias]));
    const window = (): object => ({
      strides: ints([1, ...config.strides, 1]),
      padding: config.padding === 'same' ? 's: "SAME"' : 's: "VALID"',
    });
    return {
      Conv2D: () => biased(op('Conv2D', [x, kernel], window())),
      DepthwiseConv2D: () => biased(op('DepthwiseConv2dNative', [x, kernel], window())),
      Dense: () => biased(op('MatMul', [x, kernel])),
      Activation: () => activations[config.activation](x),
      Dropout: () => x,
      ZeroPadding2D: () =>
        op('Pad', [x, whole([0, 0, ...(config.padding as number[][]).flat(), 0, 0], [4, 2])]),
      MaxPooling2D: () => op('MaxPool', [x], { ...window(), ksize: ints([1, ...config.poolSize, 1]) }),
      AveragePooling2D: () => op('AvgPool', [x], { ...window(), ksize: ints([1, ...config.poolSize, 1]) }),
      BatchNormalization() {
        const [gamma, beta, mean, variance] = held;
        const gain = op('Mul', [gamma, op('Rsqrt', [op('AddV2', [variance, ops.scalar(config.epsilon)])])]);
        return op('BiasAdd', [op('Mul', [x, gain]), op('Sub', [beta, op('Mul', [mean, gain])])]);
      },
      UpSampling2D() {
        const size = op('StridedSlice', [op('Shape', [x]), whole([1]), whole([3]), whole([1])], {
          T: 'type: DT_INT32',
          Index: 'type: DT_INT32',
        });
        return op('ResizeNearestNeighbor', [
          x,
          op('Mul', [size, whole(config.size)], { T: 'type: DT_INT32' }),
        ]);
      },
      GlobalAveragePooling2D: () => op('Mean', [x, whole([1, 2])]),
      GlobalMaxPooling2D: () => op('Max', [x, whole([1, 2])]),
      Reshape: () => op('Reshape', [x, whole([1, ...config.targetShape])]),
      Add: () => inputs.reduce((a, b) => op('AddV2', [a, b])),
      Multiply: () => inputs.reduce((a, b) => op('Mul', [a, b])),
      Concatenate: () => op('ConcatV2', [...inputs, whole([-1], [])], { N: `i: ${inputs.length}` }),
      PatchTokens: tokens('PatchTokens'),
      TransformerBlock: tokens('TransformerBlock'),
      TokenPooling: tokens('TokenPooling'),
    };
  }

  const outputs = convertLayers(model, cast(input), converters).map((x) => cast(x, type, FLOAT));
  const graph = `graph_def { versions { producer: 808 }\n${nodes.join('\n')} }`;
  const text = `meta_graphs { meta_info_def { tags: "serve" } ${graph} }`;
  return { text, input, weights, outputs };
}

/** Without the processor's own instructions for it, and oneDNN to use them, bfloat16 is the slower. */
const hasBfloat16 = (runner: GraphRunner): boolean =>
  process.platform === 'linux' &&
  process.env.TF_ENABLE_ONEDNN_OPTS === '1' &&
  !runner.isUsingGpuDevice &&
  /\bavx512_bf16\b/.test(readFileSync('/proc/cpuinfo', 'utf8'));

export const tensorflowGraph: Runtime = (model, inputShape, precision) => {
  const runner = tf.backend() as unknown as GraphRunner;
  const { text, input, weights, outputs } = describe(
    model,
    inputShape,
    precision === 'bfloat16' && hasBfloat16(runner) ? BFLOAT16 : FLOAT,
  );
  using folder = mkdtempDisposableSync(join(tmpdir(), 'redfree-'));
  writeFileSync(join(folder.path, 'saved_model.pbtxt'), text);
  const id = runner.loadSavedModelMetaGraph(folder.path, 'serve');
  const fedAs = [input, ...weights.keys()].map((name) => ({ name }));
  return Promise.resolve({
    run: (x) => Promise.resolve(runner.runSavedModel(id, [x, ...weights.values()], fedAs, outputs)),
    [Symbol.dispose]: () => runner.deleteSavedModel(id),
  });
};
