// Wang's vessel U-Net learns from small patches of the grey, equalised photo.
import * as tf from '@tensorflow/tfjs';
import type { Network } from '../../networks/network.ts';
import { pool, type Objective } from './objective.ts';
import { maskLoss, MOST_HELD, prepare, type OutlinedPhoto } from './maskObjective.ts';
import { warp } from './warp.ts';
import { variablesOf } from '../../networks/values.ts';

const PATCH = 48;
const BATCH = 16;

export function patchObjective(network: Network, photos: readonly OutlinedPhoto[]): Objective {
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
        const logits = network.model.apply(stacked(0, 3), { training: true }) as tf.Tensor;
        const truth = stacked(1, 1).div(255);
        return {
          loss: tf.softplus(logits).sub(logits.mul(truth)).mean(),
          metric: maskLoss(logits, truth, tf.scalar(1), [1]).metric,
        };
      };
    },
  };
}
