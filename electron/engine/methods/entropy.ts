// Lin et al.: a small network tells referable disease better from a photo's local entropy than from the photo.
import * as tf from '@tensorflow/tfjs';
import { deviation, mean, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { z } from 'zod';
import type { Picture } from '../formats/photo.ts';
import { entropyImage } from '../imaging/entropy.ts';
import { squareField } from '../imaging/fields.ts';
import { asPicture, luminanceOf, stretched, stretchedGrey } from '../imaging/grey.ts';
import { batchesOf, chancesFrom, descend, seeded } from '../learning/classifiers/neural.ts';
import { warp } from '../learning/tuning/warp.ts';
import { variablesOf } from '../networks/values.ts';
import type { Described, Method, Outcome, Sample, Study } from './method.ts';
import { filesOf, modelIn } from './networkFiles.ts';

/** The paper does not say at what size the window runs. */
const WINDOWED_AT = 400;
const SIDE = 100;
const SMALL = { width: SIDE, height: SIDE };
/** The paper's choice first. */
const WINDOWS = [9, 2, 3, 5, 11];
const PLAIN = 'Plain photos';
const NETWORK = 'network';
const JUDGED_EVERY = 25;

/** For each variant, its 100 × 100 picture. */
export type Features = Record<string, Uint8Array>;
type Setting = 'steps' | 'patience' | 'windows';

/** The mean and the deviation of the training pictures' levels. */
const fittedSchema = z.object({ centre: z.number(), spread: z.number().positive() });
type Fitted = z.infer<typeof fittedSchema>;

const nameOf = (window: number): string => `Entropy, ${window} × ${window}`;

function network(channels: number): tf.LayersModel {
  const convolutions = [32, 64, 64, 128].flatMap((filters, i) => [
    tf.layers.conv2d({
      filters,
      kernelSize: 5,
      padding: 'same',
      activation: 'relu',
      kernelInitializer: seeded(i + 1),
      ...(i === 0 && { inputShape: [SIDE, SIDE, channels] }),
    }),
    ...(i < 3 ? [tf.layers.maxPooling2d({ poolSize: 2 })] : []),
    tf.layers.dropout({ rate: 0.1 }),
  ]);
  return tf.sequential({
    layers: [...convolutions, tf.layers.flatten(), tf.layers.dense({ units: 2, kernelInitializer: 'zeros' })],
  });
}

function logitsOf(
  model: tf.LayersModel,
  { centre, spread }: Fitted,
  pictures: (Uint8Array | Float32Array)[],
  training = false,
): tf.Tensor {
  const batch = tf.stack(pictures.map((values) => Float32Array.from(values)));
  const input = batch.reshape([pictures.length, SIDE, SIDE, -1]).sub(centre).div(spread);
  return model.apply(input, { training }) as tf.Tensor;
}

function* trained(
  name: string,
  { training, validation, test }: Study<Features>,
  { steps, patience }: Record<Setting, number>,
): Generator<Outcome<Fitted> | null> {
  const channels = name === PLAIN ? 3 : 1;
  const model = network(channels);
  const optimiser = tf.train.adam(2e-4);
  const random = randomLcg(0.5);
  const usable = training.filter(({ poor }) => !poor);
  const fitted = {
    centre: mean(usable, ({ features }) => mean(features[name])) ?? 0,
    spread: mean(usable, ({ features }) => deviation(features[name])) || 1,
  };
  const chancesOf = (all: Described<Features>[]): number[][] =>
    range(0, all.length, 32).flatMap((at) => {
      const pictures = all.slice(at, at + 32).map(({ features }) => features[name]);
      return chancesFrom(() => logitsOf(model, fitted, pictures));
    });
  const turned = ({ features }: Sample<Features>): Float32Array =>
    warp(
      { values: features[name], size: SIDE, channels },
      {
        centre: { x: SIDE / 2, y: SIDE / 2 },
        stride: 1,
        angle: (Math.floor(random() * 4) * Math.PI) / 2,
        mirrored: random() < 0.5,
      },
      SIDE,
    );
  /** With an equal say for each class, as in training. */
  function validationLoss(): number {
    const losses = chancesOf(validation).map((chances, i) => -Math.log(1e-6 + chances[validation[i].label]));
    return mean([0, 1], (label) => mean(losses.filter((_, i) => validation[i].label === label))) ?? 0;
  }
  // The classes are balanced by drawing each equally often, turned and flipped.
  const streams = [0, 1].map((label) =>
    batchesOf(
      usable.filter((sample) => sample.label === label),
      16,
    ),
  );

  let best = { loss: Infinity, step: 0, weights: [] as tf.Tensor[] };
  let step = 0;
  while (step < steps && (best.step === 0 || step - best.step < patience)) {
    const batch = streams.flatMap((stream) => stream.next().value);
    descend(
      optimiser,
      variablesOf(model),
      () => logitsOf(model, fitted, batch.map(turned), true),
      batch.map(({ label }) => label),
      [1, 1],
    );
    if (++step % JUDGED_EVERY > 0 && step < steps) continue;
    const loss = validationLoss();
    if (loss <= best.loss) {
      tf.dispose(best.weights);
      best = { loss, step, weights: model.getWeights().map((weight) => weight.clone()) };
    }
    yield null;
  }
  model.setWeights(best.weights);
  yield {
    name,
    chances: chancesOf(test),
    note: `Best on validation at step ${best.step} of ${step}.`,
    trained: { fitted, files: filesOf(NETWORK, model) },
  };
  tf.dispose(best.weights);
  optimiser.dispose();
  model.dispose();
}

const smallEntropy = async (field: Picture, window: number): Promise<Uint8Array> =>
  (await stretchedGrey(entropyImage(luminanceOf(field), window), SMALL)).values;

export const method: Method<Features, Setting, Fitted> = {
  settings: {
    steps: { usual: 5000, paper: 200, least: 1 },
    // Training ends after this many steps without a gain on validation.
    patience: { usual: 400, paper: 200, least: 1 },
    windows: { usual: 1, paper: WINDOWS.length, least: 1 },
  },
  revision: '2',
  fitted: fittedSchema,

  async stages(photo) {
    const luminance = luminanceOf(await squareField(photo, WINDOWED_AT));
    const entropy = asPicture(entropyImage(luminance, WINDOWS[0]));
    return {
      Luminance: asPicture(luminance),
      [nameOf(WINDOWS[0])]: entropy,
      "The network's input": await stretched(entropy, SMALL),
    };
  },

  async features(photo) {
    const field = await squareField(photo, WINDOWED_AT);
    const features: Features = { [PLAIN]: (await stretched(field, SMALL)).pixels };
    for (const window of WINDOWS) features[nameOf(window)] = await smallEntropy(field, window);
    return features;
  },

  *learn(study, settings) {
    const [main, ...others] = WINDOWS.slice(0, settings.windows).map(nameOf);
    for (const name of [main, PLAIN, ...others]) yield* trained(name, study, settings);
  },

  async classifier({ fitted, files }) {
    const model = await modelIn(files, NETWORK);
    return {
      async chances(photo) {
        const picture = await smallEntropy(await squareField(photo, WINDOWED_AT), WINDOWS[0]);
        return chancesFrom(() => logitsOf(model, fitted, [picture]))[0];
      },
      [Symbol.dispose]: () => void model.dispose(),
    };
  },
};
