// DRDr II: a photo is described by its microaneurysms and exudates alone.
import { deviation, mean, range, shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { z } from 'zod';
import { forEachSpan } from '../../../shared/masks/mask.ts';
import { onMaskRcnn } from '../../../shared/methods.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Picture } from '../formats/photo.ts';
import { squareField } from '../imaging/fields.ts';
import { logisticRegression, naiveBayes, nearestNeighbours } from '../learning/classifiers/classical.ts';
import {
  scaledBy,
  scaler,
  scalesOf,
  scalesSchema,
  type Predictor,
  type Table,
} from '../learning/classifiers/classifier.ts';
import { adaBoost, decisionTree } from '../learning/classifiers/ensembles.ts';
import { layersSchema, perceptron, throughLayers } from '../learning/classifiers/perceptron.ts';
import { supportVectors } from '../learning/classifiers/svm.ts';
import { normalise } from '../networks/normalise.ts';
import { valuesOf } from '../networks/values.ts';
import { bundledDetector, Detector, detectorRevision, INPUT, KINDS } from './maskRcnn/detector.ts';
import { outlineOf, spotOf } from './maskRcnn/outlines.ts';
import type { Described, Method, Outcome, Spot, Study } from './method.ts';

const CLASSES = 3;
const LEAST_CONFIDENCE = { MA: 0.35, EX: 0.65 };
const MOST_INSTANCES = 256;
const COLOURS = { MA: [0, 229, 255], EX: [255, 0, 200] };
/** Where each feature stands in a row: the eye, then six values for each kind of lesion. */
const COLUMNS = {
  'the eye': [0],
  counts: [1, 7],
  'weighted areas': [2, 8],
  'mean centres': [3, 4, 9, 10],
  'spread of centres': [5, 6, 11, 12],
};

const CLASSIFIERS: Record<string, (table: Table) => Predictor> = {
  'Decision tree': decisionTree,
  'Naive Bayes': naiveBayes,
  'Linear SVM': (table) => supportVectors(table, 'linear'),
  'Polynomial SVM': (table) => supportVectors(table, 'polynomial'),
  'RBF SVM': (table) => supportVectors(table, 'rbf'),
  'Logistic regression': logisticRegression,
  'k-NN': nearestNeighbours,
  AdaBoost: adaBoost,
};

const fittedSchema = z.object({ scales: scalesSchema, layers: layersSchema });
type Fitted = z.infer<typeof fittedSchema>;

interface Labelled {
  row: number[];
  label: number;
}

let bundled: Promise<Detector> | undefined;
const detector = (): Promise<Detector> => (bundled ??= Detector.load(bundledDetector()));

async function spotsIn(photo: Picture, finder: Detector): Promise<Spot[]> {
  return finder.instancesIn(await finder.pyramidOf(await squareField(photo, INPUT.size))).map(spotOf);
}

const isCounted = ({ kind, confidence }: Pick<Spot, 'kind' | 'confidence'>): boolean =>
  (kind === 'MA' || kind === 'EX') && confidence >= LEAST_CONFIDENCE[kind];

export function rowOf(spots: readonly Spot[], eye: Eye | null): number[] {
  const counted = spots
    .filter(isCounted)
    .sort((a, b) => b.confidence - a.confidence)
    .slice(0, MOST_INSTANCES);
  const described = KINDS.flatMap((kind) => {
    const own = counted.filter((spot) => spot.kind === kind);
    return [
      own.length,
      sum(own, ({ area, confidence }) => area * confidence),
      ...[mean, deviation].flatMap((of) => [of(own.map(({ x }) => x)) ?? 0, of(own.map(({ y }) => y)) ?? 0]),
    ];
  });
  return [Number(eye === 'right'), ...described];
}

/** Drops rows beyond two deviations, then undersamples the healthy class to the size of the next largest. */
export function pruned(all: Labelled[]): { kept: Labelled[]; outliers: Labelled[] } {
  const standard = scaler(
    all.map(({ row }) => row),
    'standard',
  );
  const outliers = all.filter(({ row }) => standard(row).some((z, j) => j > 0 && Math.abs(z) > 2));
  const [healthy, ...ill] = range(CLASSES).map((label) =>
    all.filter((each) => each.label === label && !outliers.includes(each)),
  );
  const drawn = shuffler(randomLcg(0.5))(healthy).slice(0, Math.max(1, ...ill.map(({ length }) => length)));
  return { kept: [...drawn, ...ill.flat()], outliers };
}

/** Every classifier, on the lesions from one source. The first outcome comes with what was fitted. */
function* compared(
  { training, validation, test }: Study<Spot[]>,
  spotsOf: (photo: Described<Spot[]>) => Spot[],
  epochs: number,
): Generator<Outcome<Fitted> & { fitted?: Fitted }> {
  const rowFor = (photo: Described<Spot[]>): number[] => rowOf(spotsOf(photo), photo.eye);
  const all = [...training, ...validation].map((sample) => ({ row: rowFor(sample), label: sample.label }));
  const { kept, outliers } = pruned(all);
  const scales = scalesOf(
    kept.map(({ row }) => row),
    'unit',
  );
  const table = {
    rows: kept.map(({ row }) => scaledBy(scales)(row)),
    labels: kept.map(({ label }) => label),
    classes: CLASSES,
  };
  const tested = test.map(rowFor).map(scaledBy(scales));
  const shape = { hidden: [75, 75], epochs };

  const layers = perceptron(table, shape);
  const severe = outliers.filter(({ label }) => label === 2).length;
  const note = `${outliers.length} of ${all.length} training photos were dropped as outliers, ${severe} of them severe or proliferative; ${kept.length} were left after undersampling.`;
  yield {
    name: 'Neural network',
    chances: tested.map(throughLayers(layers)),
    note,
    fitted: { scales, layers },
  };
  for (const [name, learn] of Object.entries(CLASSIFIERS)) yield { name, chances: tested.map(learn(table)) };
  for (const [feature, columns] of Object.entries(COLUMNS)) {
    const without = (row: Float32Array): Float32Array => row.filter((_, j) => !columns.includes(j));
    const predict = throughLayers(perceptron({ ...table, rows: table.rows.map(without) }, shape));
    yield { name: `Neural network without ${feature}`, chances: tested.map(without).map(predict) };
  }
}

export const method: Method<Spot[], 'epochs', Fitted> = {
  settings: { epochs: { usual: 100, paper: 100, least: 1 } },
  needsAnalysis: true,
  revision: detectorRevision(),
  fitted: fittedSchema,

  async stages(photo) {
    const crop = await squareField(photo, INPUT.size);
    const finder = await detector();
    const contrast = valuesOf(() => normalise(crop, INPUT).mul(64).add(128).clipByValue(0, 255));
    const found = { ...crop, pixels: Uint8Array.from(crop.pixels) };
    for (const instance of finder.instancesIn(await finder.pyramidOf(crop)).filter(isCounted)) {
      const outline = outlineOf(instance, { left: 0, top: 0, side: INPUT.size }, crop);
      forEachSpan(outline, crop.width, (y, left, right) => {
        for (let x = left; x < right; x++) found.pixels.set(COLOURS[instance.kind], 3 * (y * crop.width + x));
      });
    }
    return {
      Cropped: crop,
      'Local contrast, which Mask R-CNN reads': { ...crop, pixels: Uint8Array.from(contrast) },
      'Its microaneurysms in blue, and exudates in pink': found,
    };
  },

  features: async (photo) => spotsIn(photo, await detector()),

  *learn(study, { epochs }) {
    for (const { name, fitted, ...outcome } of compared(study, ({ features }) => features, epochs))
      yield { ...outcome, name: onMaskRcnn(name), trained: fitted && { fitted, files: bundledDetector() } };
    for (const { name, chances, note } of compared(study, ({ marked }) => marked, epochs))
      yield { name, chances, note };
  },

  async classifier({ fitted: { scales, layers }, files }) {
    const finder = await Detector.load(files);
    return {
      chances: async (photo, eye) =>
        throughLayers(layers)(scaledBy(scales)(rowOf(await spotsIn(photo, finder), eye))),
      [Symbol.dispose]: () => finder[Symbol.dispose](),
    };
  },
};
