// Lin et al.: a small network tells referable disease better from a photo's local entropy than from the photo.
import * as tf from '@tensorflow/tfjs';
import { mean, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Picture } from '../formats/photo.ts';
import { entropyImage } from '../imaging/entropy.ts';
import { squareField } from '../imaging/fields.ts';
import { asPicture, luminanceOf, stretched, stretchedGrey } from '../imaging/grey.ts';
import { batchesOf, chancesFrom, descend, seeded } from '../learning/classifiers/neural.ts';
import { warp } from '../learning/tuning/warp.ts';
import type { Method, Outcome, Sample, Study } from './method.ts';
import { variablesOf } from '../networks/values.ts';

/** The paper does not say at what size the window runs. */
const WINDOWED_AT = 400;
const SMALL = { width: 100, height: 100 };
/** The paper's choice first. */
const WINDOWS = [9, 2, 3, 5, 11];
const PLAIN = 'Plain photos';
const JUDGED_EVERY = 20;

/** For each variant, its 100 × 100 picture. */
type Features = Record<string, Uint8Array>;

const nameOf = (window: number): string => `Entropy, ${window} × ${window}`;

function network(channels: number): tf.LayersModel {
  const convolutions = [32, 64, 64, 128].flatMap((filters, i) => [
    tf.layers.conv2d({
      filters,
      kernelSize: 5,
      padding: 'same',
      activation: 'relu',
      kernelInitializer: seeded(i + 1),
      ...(i === 0 && { inputShape: [SMALL.height, SMALL.width, channels] }),
    }),
    ...(i < 3 ? [tf.layers.maxPooling2d({ poolSize: 2 })] : []),
    tf.layers.dropout({ rate: 0.1 }),
  ]);
  return tf.sequential({
    layers: [...convolutions, tf.layers.flatten(), tf.layers.dense({ units: 2, kernelInitializer: 'zeros' })],
  });
}

function* trained(
  name: string,
  { training, validation, test }: Study<Features>,
  steps: number,
): Generator<Outcome | null> {
  const channels = name === PLAIN ? 3 : 1;
  const [model, optimiser, random] = [network(channels), tf.train.adam(2e-4), randomLcg(0.5)];
  const usable = training.filter(({ poor }) => !poor);
  const centre = mean(usable, ({ features }) => mean(features[name])) ?? 0;
  const logits =
    (pictures: (Uint8Array | Float32Array)[], learning = false) =>
    (): tf.Tensor => {
      const batch = tf.stack(
        pictures.map((values) =>
          tf.tensor3d(Float32Array.from(values), [SMALL.height, SMALL.width, channels]),
        ),
      );
      return model.apply(batch.sub(centre).div(64), { training: learning }) as tf.Tensor;
    };
  const chancesOf = (all: Features[]): number[][] =>
    range(0, all.length, 32).flatMap((at) =>
      chancesFrom(logits(all.slice(at, at + 32).map((features) => features[name]))),
    );
  const turned = ({ features }: Sample<Features>): Float32Array =>
    warp(
      { values: features[name], size: SMALL.width, channels },
      {
        centre: { x: 50, y: 50 },
        stride: 1,
        angle: (Math.floor(random() * 4) * Math.PI) / 2,
        mirrored: random() < 0.5,
      },
      SMALL.width,
    );
  // The classes are balanced by drawing each equally often, turned and flipped.
  const streams = [0, 1].map((label) =>
    batchesOf(
      usable.filter((sample) => sample.label === label),
      16,
    ),
  );

  let best = { accuracy: -1, step: 0, weights: [] as tf.Tensor[] };
  for (let step = 1; step <= steps; step++) {
    const batch = streams.flatMap((stream) => stream.next().value);
    descend(
      optimiser,
      variablesOf(model),
      logits(batch.map(turned), true),
      batch.map(({ label }) => label),
      [1, 1],
    );
    if (step % JUDGED_EVERY > 0 && step < steps) continue;
    const accuracy =
      mean(chancesOf(validation.map(({ features }) => features)), (chances, i) =>
        Number(chances[validation[i].label] > 0.5),
      ) ?? 0;
    if (accuracy >= best.accuracy) {
      tf.dispose(best.weights);
      best = { accuracy, step, weights: model.getWeights().map((weight) => weight.clone()) };
    }
    yield null;
  }
  model.setWeights(best.weights);
  yield { name, chances: chancesOf(test), note: `Best on validation at step ${best.step}.` };
  tf.dispose(best.weights);
  optimiser.dispose();
  model.dispose();
}

export const method: Method<Features, 'steps' | 'windows'> = {
  classOf: [0, 0, 1, 1, 1],
  settings: {
    steps: { usual: 200, paper: 200, least: 1 },
    windows: { usual: WINDOWS.length, paper: WINDOWS.length, least: 1 },
  },

  async stages(photo) {
    const luminance = luminanceOf(await squareField(photo, WINDOWED_AT));
    const entropies = WINDOWS.map((window): [string, Picture] => [
      nameOf(window),
      asPicture(entropyImage(luminance, window)),
    ]);
    return {
      Luminance: asPicture(luminance),
      ...Object.fromEntries(entropies),
      "The network's input": await stretched(entropies[0][1], SMALL),
    };
  },

  async features({ open }) {
    const field = await squareField(await open(), WINDOWED_AT);
    const features: Features = { [PLAIN]: (await stretched(field, SMALL)).pixels };
    for (const window of WINDOWS)
      features[nameOf(window)] = (
        await stretchedGrey(entropyImage(luminanceOf(field), window), SMALL)
      ).values;
    return features;
  },

  *learn(study, { steps, windows }) {
    const [main, ...others] = WINDOWS.slice(0, windows).map(nameOf);
    for (const name of [main, PLAIN, ...others]) yield* trained(name, study, steps);
  },
};
