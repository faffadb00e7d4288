// Wang: DenseNet-121's features of a photo, over many augmented passes, graded by boosted trees.
import * as tf from '@tensorflow/tfjs';
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Picture } from '../formats/photo.ts';
import { wangSteps } from '../imaging/enhancements.ts';
import { squareField } from '../imaging/fields.ts';
import { asPicture, stretchedGrey, type Grey } from '../imaging/grey.ts';
import { posed } from '../imaging/greyOps.ts';
import { boost, boostedSchema, throughBoosted, type Boosted } from '../learning/classifiers/boosting.ts';
import { scaler } from '../learning/classifiers/classifier.ts';
import { batchesOf, descend } from '../learning/classifiers/neural.ts';
import { perceptron, throughLayers } from '../learning/classifiers/perceptron.ts';
import { spread, type Random } from '../learning/tuning/objective.ts';
import { disposeOf, predict } from '../networks/network.ts';
import { valuesOf, variablesOf } from '../networks/values.ts';
import { tableOf, type Described, type Files, type Method, type Sample } from './method.ts';
import { bundledFiles, bundledRevision, filesOf, modelIn } from './networkFiles.ts';

const ENHANCED_AT = 512;
const SMALL = { width: 256, height: 256 };
const CROP = 224;
const GRADES = 5;
const IMAGENET = { mean: [123.7, 116.3, 103.5], deviation: [58.4, 57.1, 57.4] };
const NETWORK = 'densenet';

export interface Features {
  image: Grey;
  /** From the bundled network. Null where that is to be trained further first. */
  deep: Float32Array | null;
}

const denseNet = (): Files => bundledFiles(NETWORK, 'densenet');
let bundled: Promise<tf.LayersModel> | undefined;

export async function enhanced(photo: Picture): Promise<Grey> {
  return stretchedGrey((await wangSteps(await squareField(photo, ENHANCED_AT))).Equalised, SMALL);
}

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

function batchOf(crops: Grey[]): tf.Tensor {
  return tf.tidy(() =>
    tf
      .stack(crops.map(({ values }) => tf.tensor3d(Float32Array.from(values), [CROP, CROP, 1])))
      .sub(IMAGENET.mean)
      .div(IMAGENET.deviation),
  );
}

/** The mean and the deviation of the last layer, over the passes. */
async function deepFeatures(encoder: tf.LayersModel, image: Grey, passes: number): Promise<Float32Array> {
  const random = randomLcg(0.5);
  const each: Float32Array[] = [];
  for (let pass = 0; pass < passes; pass++) {
    const input = batchOf([await augmented(image, random)]);
    const [output] = await predict(encoder, input).finally(() => input.dispose());
    each.push(valuesOf(() => output));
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

async function* trainFurther(
  encoder: tf.LayersModel,
  samples: Sample<Features>[],
  epochs: number,
): AsyncGenerator<null> {
  const head = tf.variable(tf.zeros([encoder.outputs[0].shape[1] ?? 0, GRADES]));
  const optimiser = tf.train.adam(3e-5);
  const batches = batchesOf(samples, 4);
  const random = randomLcg(0.5);
  for (let step = 0; step < (epochs * samples.length) / 4; step++) {
    const batch = batches.next().value;
    const crops: Grey[] = [];
    for (const { features } of batch) crops.push(await augmented(features.image, random));
    descend(
      optimiser,
      [...variablesOf(encoder), head],
      () => (encoder.apply(batchOf(crops)) as tf.Tensor).matMul(head),
      batch.map(({ label }) => label),
      gradeWeights(samples),
    );
    yield null;
  }
}

export const rowOf = ({ features }: Described<Features>): Float32Array => features.deep ?? new Float32Array();

export const method: Method<Features, 'passes' | 'epochs', Boosted> = {
  settings: {
    passes: { usual: 8, paper: 50, least: 2, changesFeatures: true },
    // The bundled network has had the paper's training on retinas. These epochs continue it on the project's photos.
    epochs: { usual: 0, paper: 0, least: 0, changesFeatures: true },
  },
  revision: bundledRevision('densenet'),
  fitted: boostedSchema,

  async stages(photo) {
    const steps = await wangSteps(await squareField(photo, ENHANCED_AT));
    const pass = await augmented(await enhanced(photo), randomLcg(0.5));
    return Object.fromEntries(
      Object.entries({ ...steps, 'One augmented pass': pass }).map(([name, grey]) => [name, asPicture(grey)]),
    );
  },

  async features(photo, { passes, epochs }) {
    const image = await enhanced(photo);
    if (epochs > 0) return { image, deep: null };
    bundled ??= modelIn(denseNet(), NETWORK);
    return { image, deep: await deepFeatures(await bundled, image, passes) };
  },

  async *learn({ training, validation, test }, { passes, epochs }) {
    const samples = [...training, ...validation];
    let files = denseNet();
    if (epochs > 0) {
      const learner = await modelIn(files, NETWORK);
      yield* trainFurther(learner, samples, epochs);
      files = filesOf(NETWORK, learner);
      const encoder = await modelIn(files, NETWORK);
      for (const { features } of [...samples, ...test]) {
        features.deep = await deepFeatures(encoder, features.image, passes);
        yield null;
      }
    }
    const table = tableOf(samples, GRADES, rowOf);
    const tested = test.map(rowOf);
    const fitted = boost(table);
    yield { name: 'Boosted trees', chances: tested.map(throughBoosted(fitted)), trained: { fitted, files } };
    const scale = scaler(table.rows, 'standard');
    const shape = { hidden: [256, 128, 64, 32], epochs: 20, classWeights: gradeWeights(samples) };
    const layers = perceptron({ ...table, rows: table.rows.map(scale) }, shape);
    yield { name: 'Five-layer network', chances: tested.map(scale).map(throughLayers(layers)) };
  },

  async classifier({ fitted, files }, { passes }) {
    const encoder = await modelIn(files, NETWORK);
    return {
      chances: async (photo) =>
        throughBoosted(fitted)(await deepFeatures(encoder, await enhanced(photo), passes)),
      [Symbol.dispose]: () => disposeOf(encoder),
    };
  },
};
