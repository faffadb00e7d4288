// DRDr II: a photo is described by its microaneurysms and exudates alone.
import { deviation, mean, range, shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { toCrop } from '../../../shared/geometry.ts';
import { squareField } from '../imaging/fields.ts';
import { FILTERS } from '../imaging/filters.ts';
import { logisticRegression, naiveBayes, nearestNeighbours } from '../learning/classifiers/classical.ts';
import { scaler, type Predictor, type Table } from '../learning/classifiers/classifier.ts';
import { adaBoost, decisionTree } from '../learning/classifiers/ensembles.ts';
import { perceptron } from '../learning/classifiers/neural.ts';
import { supportVectors } from '../learning/classifiers/svm.ts';
import { tableOf, type Method, type Sample } from './method.ts';

const SIDE = 1024;
const LEAST_CONFIDENCE = { MA: 0.35, EX: 0.65 };
const MOST_INSTANCES = 256;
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

/** Drops rows beyond two deviations, then undersamples the healthy class to the size of the next largest. */
export function pruned(samples: Sample<number[]>[]): {
  kept: Sample<number[]>[];
  outliers: Sample<number[]>[];
} {
  const standard = scaler(
    samples.map(({ features }) => features),
    'standard',
  );
  const outliers = samples.filter(({ features }) =>
    standard(features).some((z, j) => j > 0 && Math.abs(z) > 2),
  );
  const [healthy, ...ill] = range(3).map((label) =>
    samples.filter((each) => each.label === label && !outliers.includes(each)),
  );
  const drawn = shuffler(randomLcg(0.5))(healthy).slice(0, Math.max(1, ...ill.map(({ length }) => length)));
  return { kept: [...drawn, ...ill.flat()], outliers };
}

export const method: Method<number[], 'epochs'> = {
  classOf: [0, 0, 1, 2, 2],
  settings: { epochs: { usual: 100, paper: 100, least: 1 } },
  needsAnalysis: true,

  async stages(photo) {
    const Cropped = await squareField(photo, SIDE);
    return { Cropped, "Graham's filter": await FILTERS.graham(Cropped) };
  },

  features({ seen }) {
    if (!seen) throw new Error('The photo has not been analysed.');
    const { lesions, square, eye } = seen;
    const instances = lesions
      .filter(
        ({ kind, confidence }) => (kind === 'MA' || kind === 'EX') && confidence >= LEAST_CONFIDENCE[kind],
      )
      .sort((a, b) => b.confidence - a.confidence)
      .slice(0, MOST_INSTANCES);
    const described = (['MA', 'EX'] as const).flatMap((kind) => {
      const own = instances.filter((lesion) => lesion.kind === kind);
      const centres = own.map(({ box }) =>
        toCrop({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, square, SIDE),
      );
      return [
        own.length,
        sum(own, ({ area, confidence }) => area * confidence) * (SIDE / square.side) ** 2,
        ...[mean, deviation].flatMap((of) => [
          of(centres.map(({ x }) => x)) ?? 0,
          of(centres.map(({ y }) => y)) ?? 0,
        ]),
      ];
    });
    return Promise.resolve([Number(eye === 'right'), ...described]);
  },

  *learn({ training, validation, test }, { epochs }) {
    const { kept, outliers } = pruned([...training, ...validation]);
    const scale = scaler(
      kept.map(({ features }) => features),
      'unit',
    );
    const network = (without: number[]): number[][] => {
      const row = (features: number[]): Float32Array =>
        scale(features).filter((_, j) => !without.includes(j));
      return perceptron(tableOf(kept, 3, row), { hidden: [75, 75], epochs }, test.map(row));
    };
    const severe = outliers.filter(({ label }) => label === 2).length;
    const note = `${outliers.length} of ${training.length + validation.length} training photos were dropped as outliers, ${severe} of them severe or proliferative; ${kept.length} were left after undersampling.`;
    yield { name: 'Neural network', chances: network([]), note };
    for (const [name, learn] of Object.entries(CLASSIFIERS))
      yield { name, chances: test.map(scale).map(learn(tableOf(kept, 3, scale))) };
    for (const [feature, columns] of Object.entries(COLUMNS))
      yield { name: `Neural network without ${feature}`, chances: network(columns) };
  },
};
