import { BUILT_IN } from '../../../../shared/layers.ts';
import * as tf from '@tensorflow/tfjs';
import { range } from 'd3-array';
import { toCrop, type Square } from '../../../../shared/geometry.ts';
import { forEachSpan, type Mask } from '../../../../shared/masks/mask.ts';
import { OWN_RARITY } from '../../../../shared/ownLayers.ts';
import type { Picture } from '../../formats/photo.ts';
import { cutSquare, findRetina, scaleCrop, type Retina } from '../../imaging/retina.ts';
import type { Network } from '../../networks/network.ts';
import { normalise } from '../../networks/normalise.ts';

import { pick, pool, spread, type Objective, type Random } from './objective.ts';
import { anyPose, warp, type Layered } from './warp.ts';
import { valuesOf, variablesOf } from '../../networks/values.ts';
import { asCardAsks } from '../../imaging/enhancements.ts';

const PATCH = 128;
const BATCH = 6;
/** About 25 MB each. */
export const MOST_HELD = 48;

/** Used for a blank frame with approved empty layers, which has nothing to learn from but must not stop training. */
const NOTHING: Retina = { outline: [], square: { left: 0, top: 0, side: 2 } };

export interface OutlinedPhoto {
  open: () => Promise<Picture>;
  /** For each of the network's classes; null where nobody has approved the layer. */
  masks: (Mask | null)[];
}

interface Prepared {
  input: Layered;
  truth: Layered;
  known: number[];
  /** For each class that occurs, the pixels that it marks. */
  spots: number[][];
}

/** The share of each of a crop's pixels that a mask covers. */
export function coverage(mask: Mask, width: number, square: Square, size: number): Float32Array {
  const shares = new Float32Array(size * size);
  forEachSpan(mask, width, (y, left, right) => {
    const from = toCrop({ x: left, y }, square, size);
    const to = toCrop({ x: right, y: y + 1 }, square, size);
    for (let row = Math.max(0, Math.floor(from.y)); row < Math.min(size, to.y); row++) {
      const down = Math.min(to.y, row + 1) - Math.max(from.y, row);
      for (let column = Math.max(0, Math.floor(from.x)); column < Math.min(size, to.x); column++)
        shares[row * size + column] += down * (Math.min(to.x, column + 1) - Math.max(from.x, column));
    }
  });
  return shares;
}

export async function prepare({ open, masks }: OutlinedPhoto, { card }: Network): Promise<Prepared> {
  const picture = await open();
  const { size } = card.input;
  const retina = (await findRetina(picture)) ?? NOTHING;
  const crop = await asCardAsks(await scaleCrop(cutSquare(picture, retina.square), retina, size), card.input);
  const truth = new Uint8Array(size * size * masks.length);
  const spots = masks.map((mask, channel) => {
    const marked: number[] = [];
    if (!mask) return marked;
    coverage(mask, picture.width, retina.square, size).forEach((share, i) => {
      truth[i * masks.length + channel] = Math.round(255 * share);
      if (share > 0.5) marked.push(i);
    });
    return marked;
  });
  return {
    input: { values: valuesOf(() => normalise(crop, card.input)), size, channels: 3 },
    truth: { values: truth, size, channels: masks.length },
    known: masks.map((mask) => Number(mask !== null)),
    spots: spots.filter((marked) => marked.length > 0),
  };
}

function patchOf({ input, truth, spots }: Prepared, random: Random): [Float32Array, Float32Array] {
  const { size } = input;
  const near = (at: number): number => at + (random() - 0.5) * 0.7 * PATCH;
  const anywhere = (): number => size * (0.1 + 0.8 * random());
  const spot = spots.length > 0 && random() < 0.7 ? pick(pick(spots, random), random) : null;
  const centre =
    spot === null ? { x: anywhere(), y: anywhere() } : { x: near(spot % size), y: near(spot / size) };
  const pose = anyPose(centre, spread(1.2, random), random);
  const strength = spread(1.25, random);
  const gains = range(3).map(() => strength * spread(1.1, random));
  return [warp(input, pose, PATCH).map((value, i) => value * gains[i % 3]), warp(truth, pose, PATCH)];
}

/** Cross-entropy that weights rare classes up, plus Dice. Where `known` is 0 a layer has no part in either. */
export function maskLoss(
  logits: tf.Tensor,
  truth: tf.Tensor,
  known: tf.Tensor,
  rarity: number[],
): { loss: tf.Scalar; metric: tf.Scalar } {
  const missed = tf.softplus(logits.neg()).mul(truth).mul(rarity);
  const entropy = missed
    .add(tf.softplus(logits).mul(tf.sub(1, truth)))
    .mul(known)
    .mean();
  const chance = tf.sigmoid(logits).mul(known);
  const marked = truth.mul(known);
  const total = (each: tf.Tensor): tf.Tensor => each.reshape([-1, rarity.length]).sum(0);
  const shared = total(chance.mul(marked)).mul(2);
  const both = total(chance.add(marked));
  return {
    loss: entropy
      .mul(5)
      .add(1)
      .sub(shared.add(1).div(both.add(1)).mean()),
    metric: shared.sum().add(1).div(both.sum().add(1)),
  };
}

export function maskObjective(network: Network, photos: readonly OutlinedPhoto[]): Objective {
  const { classes } = network.card;
  const drawPhoto = pool(photos, MOST_HELD, (photo) => prepare(photo, network));
  return {
    variables: variablesOf(network.model),
    optimiser: tf.train.adam(),
    // A layer that it has never drawn has further to go.
    rate: network.card.task === 'layers' ? 2e-4 : 1e-4,
    metric: 'Soft Dice',
    async draw(random) {
      const drawn: Prepared[] = [];
      while (drawn.length < BATCH) drawn.push(await drawPhoto(random));
      const patches = drawn.map((photo) => patchOf(photo, random));
      const stacked = (part: 0 | 1, channels: number): tf.Tensor =>
        tf.stack(patches.map((patch) => tf.tensor3d(patch[part], [PATCH, PATCH, channels])));
      return () =>
        maskLoss(
          network.model.apply(stacked(0, 3), { training: true }) as tf.Tensor,
          stacked(1, classes.length).div(255),
          tf.tensor4d(
            drawn.flatMap(({ known }) => known),
            [BATCH, 1, 1, classes.length],
          ),
          classes.map((name) => (Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name].rarity : OWN_RARITY)),
        );
    },
  };
}
