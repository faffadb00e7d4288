// Wang: DenseNet-121's features of a photo, over many augmented passes, graded by boosted trees.
import * as tf from '@tensorflow/tfjs';
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { join } from 'node:path';
import { wangSteps } from '../imaging/enhancements.ts';
import { squareField } from '../imaging/fields.ts';
import { asPicture, stretchedGrey, type Grey } from '../imaging/grey.ts';
import { posed } from '../imaging/greyOps.ts';
import { scaler } from '../learning/classifiers/classifier.ts';
import { boostedTrees } from '../learning/classifiers/ensembles.ts';
import { batchesOf, descend, perceptron } from '../learning/classifiers/neural.ts';
import { spread, type Random } from '../learning/tuning/lesson.ts';
import { BUNDLED_MODELS } from '../locations.ts';
import { loadEncoder } from '../networks/network.ts';
import { tableOf, type Method, type Sample } from './method.ts';
import { valuesOf, variablesOf } from '../networks/values.ts';

const [ENHANCED_AT, SIDE, CROP] = [512, 256, 224];
const GRADES = 5;
const IMAGENET = { mean: [123.7, 116.3, 103.5], deviation: [58.4, 57.1, 57.4] };

interface Features {
  image: Grey;
  /** From the frozen encoder. Null where it is to be trained first. */
  deep: Float32Array | null;
}

const denseNet = (): Promise<tf.LayersModel> => loadEncoder(join(BUNDLED_MODELS, 'densenet'));
let frozen: Promise<tf.LayersModel> | undefined;

function augmented(image: Grey, random: Random): Promise<Grey> {
  return posed(
    image,
    {
      degrees: 360 * random(),
      shear: 0.3 * (random() - 0.5),
      zoom: 0.95 * spread(1.1, random),
      mirrored: random() < 0.5,
    },
    CROP,
  );
}

function encoded(encoder: tf.LayersModel, crops: Grey[]): tf.Tensor {
  const batch = tf.stack(crops.map(({ values }) => tf.tensor3d(Float32Array.from(values), [CROP, CROP, 1])));
  return encoder.apply(batch.sub(IMAGENET.mean).div(IMAGENET.deviation)) as tf.Tensor;
}

/** The mean and the deviation of the last layer, over the passes. */
async function deepFeatures(encoder: tf.LayersModel, image: Grey, passes: number): Promise<Float32Array> {
  const random = randomLcg(0.5);
  const each: Float32Array[] = [];
  for (let pass = 0; pass < passes; pass++) {
    const crop = await augmented(image, random);
    each.push(valuesOf(() => encoded(encoder, [crop])));
  }
  return valuesOf(() => {
    const { mean, variance } = tf.moments(tf.stack(each), 0);
    return tf.concat([mean, variance.sqrt()]);
  });
}

/** A rare grade counts for more, by the root of its rarity. */
function gradeWeights(samples: Sample<Features>[]): number[] {
  return range(GRADES).map((grade) =>
    Math.sqrt(samples.length / GRADES / Math.max(1, samples.filter(({ label }) => label === grade).length)),
  );
}

async function* trainEncoder(
  encoder: tf.LayersModel,
  samples: Sample<Features>[],
  epochs: number,
): AsyncGenerator<null> {
  const head = tf.variable(tf.zeros([encoder.outputs[0].shape[1] ?? 0, GRADES]));
  const [optimiser, batches, random] = [tf.train.adam(3e-5), batchesOf(samples, 4), randomLcg(0.5)];
  for (let step = 0; step < (epochs * samples.length) / 4; step++) {
    const batch = batches.next().value;
    const crops: Grey[] = [];
    for (const { features } of batch) crops.push(await augmented(features.image, random));
    descend(
      optimiser,
      [...variablesOf(encoder), head],
      () => encoded(encoder, crops).matMul(head),
      batch.map(({ label }) => label),
      gradeWeights(samples),
    );
    yield null;
  }
}

export const method: Method<Features, 'passes' | 'epochs'> = {
  classOf: [0, 1, 2, 3, 4],
  settings: {
    passes: { usual: 4, paper: 50, least: 2, changesFeatures: true },
    // The paper trains its encoder, but the copy of it ends before it says for how long.
    epochs: { usual: 0, paper: 20, least: 0, changesFeatures: true },
  },

  async stages(photo) {
    const steps = await wangSteps(await squareField(photo, ENHANCED_AT));
    const pass = await augmented(
      await stretchedGrey(steps.Equalised, { width: SIDE, height: SIDE }),
      randomLcg(0.5),
    );
    return Object.fromEntries(
      Object.entries({ ...steps, 'One augmented pass': pass }).map(([name, grey]) => [name, asPicture(grey)]),
    );
  },

  async features({ open }, { passes, epochs }) {
    const { Equalised } = await wangSteps(await squareField(await open(), ENHANCED_AT));
    const image = await stretchedGrey(Equalised, { width: SIDE, height: SIDE });
    return {
      image,
      deep: epochs > 0 ? null : await deepFeatures(await (frozen ??= denseNet()), image, passes),
    };
  },

  async *learn({ training, validation, test }, { passes, epochs }) {
    const samples = [...training, ...validation];
    if (epochs > 0) {
      const encoder = await denseNet();
      yield* trainEncoder(encoder, samples, epochs);
      for (const features of [...samples.map((sample) => sample.features), ...test]) {
        features.deep = await deepFeatures(encoder, features.image, passes);
        yield null;
      }
    }
    const row = ({ deep }: Features): Float32Array => deep ?? new Float32Array();
    yield { name: 'Boosted trees', chances: test.map(row).map(boostedTrees(tableOf(samples, GRADES, row))) };
    const scale = scaler(
      samples.map(({ features }) => row(features)),
      'standard',
    );
    const scaled = (features: Features): Float32Array => scale(row(features));
    const shape = { hidden: [256, 128, 64, 32], epochs: 20, classWeights: gradeWeights(samples) };
    yield {
      name: 'Five-layer network',
      chances: perceptron(tableOf(samples, GRADES, scaled), shape, test.map(scaled)),
    };
  },
};
