// A vision transformer's layers. Each is written once, in operations that tfjs and both kinds of graph supply.
import * as tf from '@tensorflow/tfjs';

export interface TokenOps<T> {
  scalar: (value: number) => T;
  unary: (op: 'Square' | 'Sqrt' | 'Erf' | 'Softmax', x: T) => T;
  binary: (op: 'Add' | 'Sub' | 'Mul' | 'Div' | 'MatMul', a: T, b: T) => T;
  /** The axis stays, with one element. */
  reduce: (op: 'Mean' | 'Max', x: T, axis: number) => T;
  reshape: (x: T, shape: number[]) => T;
  transpose: (x: T, order: number[]) => T;
  /** `slice` and `concat` work along the first axis. */
  slice: (x: T, from: number, to: number) => T;
  concat: (parts: T[]) => T;
}

export interface TokenConfig {
  /** The shapes of the layer's weights. */
  shapes: number[][];
  heads: number;
  /** How many tokens come before the patches'. */
  leading: number;
}

/** Takes and gives a row for each token of one picture. */
type TokenLayer = <T>(ops: TokenOps<T>, x: T, weights: T[], config: TokenConfig) => T;

const EPSILON = 1e-6;
const TO_THE_END = 2 ** 30;

// onnxruntime knows this order of steps and the next, and fuses each into one.
function layerNorm<T>({ unary, binary, reduce, scalar }: TokenOps<T>, x: T, gain: T, bias: T): T {
  const centred = binary('Sub', x, reduce('Mean', x, -1));
  const spread = unary('Sqrt', binary('Add', reduce('Mean', unary('Square', centred), -1), scalar(EPSILON)));
  return binary('Add', binary('Mul', binary('Div', centred, spread), gain), bias);
}

function gelu<T>({ unary, binary, scalar }: TokenOps<T>, x: T): T {
  const gate = binary('Add', unary('Erf', binary('Div', x, scalar(Math.SQRT2))), scalar(1));
  return binary('Mul', binary('Mul', x, gate), scalar(0.5));
}

/** From each token's queries, keys and values, side by side. */
function attend<T>(ops: TokenOps<T>, projected: T, width: number, heads: number): T {
  const { unary, binary, scalar, reshape, transpose, slice } = ops;
  const byHead = transpose(reshape(projected, [-1, 3 * heads, width / heads]), [1, 0, 2]);
  const [queries, keys, values] = [0, 1, 2].map((n) => slice(byHead, n * heads, (n + 1) * heads));
  const scaled = binary('Mul', queries, scalar(Math.sqrt(heads / width)));
  const attention = unary('Softmax', binary('MatMul', scaled, transpose(keys, [0, 2, 1])));
  return reshape(transpose(binary('MatMul', attention, values), [1, 0, 2]), [-1, width]);
}

export const TOKEN_LAYERS = {
  /** Its input is a map of patches, channels last. */
  PatchTokens: ({ binary, reshape, concat }, x, [positions, leading], { shapes }) =>
    concat([leading, binary('Add', reshape(x, shapes[0]), positions)]),

  TransformerBlock(ops, x, weights, { shapes: [[width]], heads }) {
    const { binary } = ops;
    const norm = (y: typeof x, at: number): typeof x => layerNorm(ops, y, weights[at], weights[at + 1]);
    const dense = (y: typeof x, at: number): typeof x =>
      binary('Add', binary('MatMul', y, weights[at]), weights[at + 1]);
    const attended = binary('Add', x, dense(attend(ops, dense(norm(x, 0), 2), width, heads), 4));
    return binary('Add', attended, dense(gelu(ops, dense(norm(attended, 6), 8)), 10));
  },

  /** Gives one row: the class token, and the mean and the maximum of the patches'. */
  TokenPooling(ops, x, [gain, bias], { leading }) {
    const { reduce, reshape, slice, concat } = ops;
    const tokens = layerNorm(ops, x, gain, bias);
    const patches = slice(tokens, leading, TO_THE_END);
    return reshape(
      concat([slice(tokens, 0, 1), reduce('Mean', patches, 0), reduce('Max', patches, 0)]),
      [1, -1],
    );
  },
} satisfies Record<string, TokenLayer>;

export type TokenKind = keyof typeof TOKEN_LAYERS;

const UNARY = { Square: tf.square, Sqrt: tf.sqrt, Erf: tf.erf, Softmax: tf.softmax };
const BINARY = { Add: tf.add, Sub: tf.sub, Mul: tf.mul, Div: tf.div, MatMul: tf.matMul };
const TFJS: TokenOps<tf.Tensor> = {
  scalar: (value) => tf.scalar(value),
  unary: (op, x) => UNARY[op](x),
  binary: (op, a, b) => BINARY[op](a, b),
  reduce: (op, x, axis) => (op === 'Mean' ? tf.mean : tf.max)(x, axis, true),
  reshape: (x, shape) => tf.reshape(x, shape),
  transpose: (x, order) => tf.transpose(x, order),
  slice: (x, from, to) => tf.slice(x, from, Math.min(to, x.shape[0]) - from),
  concat: (parts) => tf.concat(parts),
};

function register(kind: TokenKind): void {
  class Tokens extends tf.layers.Layer {
    static className = kind;
    readonly #config: TokenConfig;

    constructor(config: TokenConfig & { name: string }) {
      super({ name: config.name });
      this.#config = config;
    }

    override build(): void {
      this.#config.shapes.forEach((shape, n) =>
        this.addWeight(`w${n}`, shape, 'float32', tf.initializers.zeros()),
      );
      this.built = true;
    }

    override computeOutputShape(): tf.Shape {
      const width = this.#config.shapes[0].at(-1) ?? 0;
      return [null, kind === 'TokenPooling' ? 3 * width : width];
    }

    override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
      return tf.tidy(() => TOKEN_LAYERS[kind](TFJS, [inputs].flat()[0], this.getWeights(), this.#config));
    }

    override getConfig(): tf.serialization.ConfigDict {
      return { ...super.getConfig(), ...this.#config };
    }
  }
  tf.serialization.SerializationMap.register(Tokens);
}

/** Lets tfjs load a model that has these layers. */
export function registerTokenLayers(): void {
  for (const kind of Object.keys(TOKEN_LAYERS) as TokenKind[]) register(kind);
}
