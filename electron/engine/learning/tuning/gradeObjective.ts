import * as tf from '@tensorflow/tfjs';
import { range } from 'd3-array';
import type { Crop } from '../../imaging/retina.ts';
import { logitOf } from '../../networks/heads.ts';
import type { Network } from '../../networks/network.ts';
import { normalise } from '../../networks/normalise.ts';
import { tunedVariables, featuresFromMaps, frozenMaps } from '../../networks/frozenLayers.ts';
import { pick, pool, spread, type Objective, type Random } from './objective.ts';
import { anyPose, warp } from './warp.ts';
import { valuesOf } from '../../networks/values.ts';

/** The frozen layers cost more than the trained ones, so each augmented view is kept, and drawn a few times. */
const FRESH = 3;
const REPLAYED = 4;
const REHEARSED = 3;
/** The loss per squared logit by which an unlabelled answer drifts from its starting value. */
const HOLD = 0.1;
/** A crop is 1 MB and a view 0.2 MB. */
const MOST_CROPS = 1000;
const MOST_VIEWS = 1500;

interface Taught {
  /** For each of the heads' rows, from 0 to 1. Null holds that row to the answer that it gives now. */
  targets: (number | null)[];
  /** The features from the grading network before fine-tuning. */
  features: Float32Array;
}

export type GradedPhoto = Taught & { crop: () => Promise<Crop> };
export type View = Taught & { maps: Float32Array };

function augmentedMaps(network: Network, crop: Crop, random: Random): Float32Array {
  const size = crop.width;
  const pose = anyPose({ x: size / 2, y: size / 2 }, spread(1.08, random), random);
  const gains = range(3).map(() => spread(1.15, random));
  const gamma = spread(1.15, random);
  const pixels = Uint8Array.from(warp({ values: crop.pixels, size, channels: 3 }, pose, size), (value, i) =>
    Math.min(255, Math.round(255 * gains[i % 3] * (value / 255) ** gamma)),
  );
  const inside = Uint8Array.from(warp({ values: crop.inside, size, channels: 1 }, pose, size), (value) =>
    value > 254 ? 255 : 0,
  );
  return valuesOf(() => frozenMaps(network, normalise({ pixels, inside }, network.card.input)));
}

/**
 * Trains the grading network's upper layers, together with the heads' weights on it. `rows` reads those back.
 * `rehearsed` are the reference eyes by disease, so that a rare one comes up as often as a common one.
 */
export function gradeObjective(
  network: Network,
  rows: readonly Float32Array[],
  photos: readonly GradedPhoto[],
  rehearsed: readonly View[][],
  width: number,
): Objective & { rows: () => Float32Array[] } {
  const weights = tf.tidy(() => tf.variable(tf.stack(rows.map((row) => tf.tensor1d(row.slice(0, width))))));
  // The other weights and the bias stay as the quick fit left them.
  const fixedPart = ({ features }: Taught): number[] =>
    rows.map((row) => logitOf(row.subarray(width), features.subarray(width)));
  const heldAt = ({ features }: Taught): number[] => rows.map((row) => logitOf(row, features));
  const drawPhoto = pool(photos, MOST_CROPS, async (photo) => ({ ...photo, crop: await photo.crop() }));
  const views: View[] = [];
  return {
    variables: [...tunedVariables(network), weights],
    optimiser: tf.train.adam(),
    rate: 3e-5,
    metric: 'Share of answers right',
    async draw(random) {
      for (let n = 0; n < FRESH; n++) {
        const { crop, ...taught } = await drawPhoto(random);
        if (views.push({ ...taught, maps: augmentedMaps(network, crop, random) }) > MOST_VIEWS) views.shift();
      }
      const batch = [
        ...views.slice(-FRESH),
        ...range(REPLAYED).map(() => pick(views, random)),
        ...range(REHEARSED).map(() => pick(pick(rehearsed, random), random)),
      ];
      return () => {
        const logits = featuresFromMaps(
          network,
          batch.map(({ maps }) => maps),
        )
          .matMul(weights, false, true)
          .add(batch.map(fixedPart));
        const targets = tf.tensor2d(batch.map(({ targets }) => targets.map((target) => target ?? 0)));
        const labelled = tf.tensor2d(
          batch.map(({ targets }) => targets.map((target) => Number(target !== null))),
        );
        // In logits, since a flag's threshold is a chance so small that cross-entropy would not notice it move.
        const drift = logits.sub(batch.map(heldAt)).square().mul(HOLD).mul(tf.sub(1, labelled));
        const right = logits.greater(0).equal(targets.greater(0.5)).toFloat();
        return {
          loss: tf.softplus(logits).sub(logits.mul(targets)).mul(labelled).add(drift).mean(),
          metric: right.mul(labelled).sum().div(labelled.sum().add(1e-6)),
        };
      };
    },
    rows: () =>
      (weights.arraySync() as number[][]).map((tuned, i) =>
        Float32Array.of(...tuned, ...rows[i].subarray(width)),
      ),
  };
}
