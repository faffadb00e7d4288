// Wang's vessel U-Net, trained from nothing on small patches of the grey, equalised photo.
import * as tf from '@tensorflow/tfjs';
import type { NetworkCard } from '../../networks/cards.ts';
import type { Network } from '../../networks/network.ts';
import { seeded } from '../classifiers/neural.ts';
import { pool, type Lesson } from './lesson.ts';
import { maskLoss, MOST_HELD, prepare, type OutlinedPhoto } from './maskLesson.ts';
import { warp } from './warp.ts';
import { variablesOf } from '../../networks/values.ts';

const [PATCH, BATCH] = [48, 16];

export function patchUNet(card: NetworkCard): Network {
  let seed = 0;
  const through = (layer: tf.layers.Layer, x: tf.SymbolicTensor | tf.SymbolicTensor[]): tf.SymbolicTensor =>
    layer.apply(x) as tf.SymbolicTensor;
  const convolved = (x: tf.SymbolicTensor, filters: number): tf.SymbolicTensor =>
    through(
      tf.layers.conv2d({
        filters,
        kernelSize: 3,
        padding: 'same',
        activation: 'relu',
        kernelInitializer: seeded(++seed),
      }),
      x,
    );
  const block = (x: tf.SymbolicTensor, filters: number): tf.SymbolicTensor =>
    convolved(through(tf.layers.dropout({ rate: 0.2 }), convolved(x, filters)), filters);
  function level(x: tf.SymbolicTensor, [filters, ...deeper]: number[]): tf.SymbolicTensor {
    const here = block(x, filters);
    if (deeper.length === 0) return here;
    const below = through(
      tf.layers.upSampling2d({}),
      level(through(tf.layers.maxPooling2d({ poolSize: 2 }), here), deeper),
    );
    return block(through(tf.layers.concatenate(), [here, below]), filters);
  }
  const input = tf.input({ shape: [null, null, 3] });
  const output = through(
    tf.layers.conv2d({ filters: 1, kernelSize: 1, kernelInitializer: 'zeros' }),
    level(input, [16, 32, 64]),
  );
  const model = tf.model({ inputs: input, outputs: output });
  const specs = model.weights.map(({ originalName, shape }) => ({
    name: originalName,
    shape: shape as number[],
    dtype: 'float32' as const,
    quantization: { dtype: 'float16' as const },
  }));
  return { card, model, specs };
}

export function patchLesson(network: Network, photos: readonly OutlinedPhoto[]): Lesson {
  const drawPhoto = pool(photos, MOST_HELD, (photo) => prepare(photo, network));
  return {
    variables: variablesOf(network.model),
    optimiser: tf.train.momentum(0, 0.9),
    rate: 0.01,
    metric: 'Soft Dice',
    async draw(random) {
      const patches: Float32Array[][] = [];
      while (patches.length < BATCH) {
        const { input, truth } = await drawPhoto(random);
        const anywhere = (): number => Math.floor(PATCH / 2 + random() * (input.size - PATCH));
        const pose = { centre: { x: anywhere(), y: anywhere() }, stride: 1, angle: 0, mirrored: false };
        patches.push([input, truth].map((layered) => warp(layered, pose, PATCH)));
      }
      const stacked = (part: number, channels: number): tf.Tensor =>
        tf.stack(patches.map((patch) => tf.tensor3d(patch[part], [PATCH, PATCH, channels])));
      return () => {
        const [logits, truth] = [
          network.model.apply(stacked(0, 3), { training: true }) as tf.Tensor,
          stacked(1, 1).div(255),
        ];
        return {
          loss: tf.softplus(logits).sub(logits.mul(truth)).mean(),
          metric: maskLoss(logits, truth, tf.scalar(1), [1]).metric,
        };
      };
    },
  };
}
