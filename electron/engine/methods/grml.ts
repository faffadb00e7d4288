// Chen et al.: labels for three diseases spread over a graph of all the photos, labelled or not.
import { cross, greatest, mean, range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { z } from 'zod';
import { DISEASE_KEYS } from '../../../shared/screening/eye.ts';
import { nearestOf, neighboursOf } from '../learning/classifiers/classical.ts';
import { squaredDistances } from '../learning/classifiers/classifier.ts';
import {
  distributionOf,
  graphSchema,
  joinGraph,
  propagate,
  weighted,
  type Propagated,
} from '../learning/classifiers/propagation.ts';
import { kernelMachine } from '../learning/classifiers/svm.ts';
import type { Answers } from '../learning/questions.ts';
import { areaUnderRoc } from '../learning/statistics.ts';
import { coded, codingSchema, features, rowOf, stages, type Features } from './grmlFeatures.ts';
import type { Method, Outcome, Study } from './method.ts';

/** The first of each is taken where validation cannot tell them apart. */
const GRAPHS = cross([20, 8, 50], [0.1, 0.01, 1], (neighbours, smoothness) => ({ neighbours, smoothness }));
const SVMS = cross([1, 10], [1, 0.3], (cost, sharpness) => ({ cost, sharpness }));
const MOST_NEIGHBOURS = 50;
const LABELLED_SHARES = [0.2, 0.05];
const ROWS = 'rows.bin';

const fittedSchema = z.object({ coding: codingSchema, graph: graphSchema });
type Fitted = z.infer<typeof fittedSchema>;

/** Photos are known by their place among the training photos, then the validation ones, then the test ones. */
export interface Task {
  distances: Float32Array[];
  labelled: Map<number, Answers>;
  validation: Map<number, Answers>;
  test: number[];
}

type Chances = (photo: number) => number[];

/** The one with the best mean AUC on the validation photos. */
function tuned<T extends { chances: Chances }>({ validation }: Task, candidates: T[]): T {
  const score = ({ chances }: T): number => {
    const given = [...validation].map(([photo, answers]) => ({ answers, chances: chances(photo) }));
    const aucs = DISEASE_KEYS.map((_, d) =>
      areaUnderRoc(
        given.flatMap((each) =>
          each.answers[d] === null ? [] : { truth: each.answers[d] === 1, chance: each.chances[d] },
        ),
      ),
    );
    return mean(aucs) ?? 0;
  };
  return greatest(candidates, score) ?? candidates[0];
}

function byGraph(task: Task): { chances: Chances; note: string; graph: Propagated } {
  const near = task.distances.map((row, self) =>
    nearestOf(row, MOST_NEIGHBOURS + 1).filter(({ index }) => index !== self),
  );
  const known = near.map((_, photo) => distributionOf(task.labelled.get(photo)));
  const candidates = GRAPHS.map(({ neighbours, smoothness }) => {
    const { edges, width } = weighted(near.map((some) => some.slice(0, neighbours)));
    const { p, q } = propagate(edges, known, smoothness);
    return {
      chances: (photo: number) => p[photo].slice(0, -1),
      note: `Chosen on validation: ${neighbours} neighbours, smoothness ${smoothness}.`,
      graph: { neighbours, width, distributions: q },
    };
  });
  return tuned(task, candidates);
}

function bySvm(task: Task): { chances: Chances; note: string } {
  const { distances, labelled } = task;
  const usual =
    mean(labelled.keys(), (photo) => mean(labelled.keys(), (other) => distances[photo][other])) || 1;
  const candidates = SVMS.map(({ cost, sharpness }) => {
    const machines = DISEASE_KEYS.map((_, d): ((photo: number) => number) => {
      const known = [...labelled].filter(([, answers]) => answers[d] !== null);
      const labels = known.map(([, answers]) => answers[d] ?? 0);
      if (new Set(labels).size < 2) return () => 0;
      // At a sharpness of 1 this is scikit-learn's default width, since the columns are standardised.
      const against = (photo: number): number[] =>
        known.map(([other]) => Math.exp((-2 * sharpness * distances[photo][other]) / usual));
      const predict = kernelMachine(
        { rows: known.map(([photo]) => against(photo)), labels, classes: 2 },
        cost,
      );
      return (photo) => predict(against(photo))[1];
    });
    return {
      chances: (photo: number) => machines.map((machine) => machine(photo)),
      note: `Chosen on validation: C ${cost}, and ${sharpness} times the usual gamma.`,
    };
  });
  return tuned(task, candidates);
}

function byNeighbours({ distances, labelled }: Task, count: number): Chances {
  const known = [...labelled];
  return (photo) => {
    const near = nearestOf(
      known.map(([other]) => distances[photo][other]),
      count,
    );
    return DISEASE_KEYS.map((_, d) => mean(near, ({ index }) => known[index][1][d]) ?? 0);
  };
}

/** Keeps the labels of this share of the training photos, and at least one of each disease and of none. */
export function taskOf(
  { training, validation, test }: Study<unknown>,
  distances: Float32Array[],
  share: number,
): Task {
  const order = shuffler(randomLcg(0.5))(range(training.length));
  const kinds = Map.groupBy(order, (photo) => training[photo].diseases.indexOf(1));
  const kept = [...kinds.values()].flatMap((same) => same.slice(0, Math.ceil(share * same.length)));
  return {
    distances,
    labelled: new Map(kept.map((photo) => [photo, training[photo].diseases])),
    validation: new Map(validation.map(({ diseases }, i) => [training.length + i, diseases])),
    test: test.map((_, i) => training.length + validation.length + i),
  };
}

export const method: Method<Features, 'neighbours', Fitted> = {
  // For the k-NN baseline. When only a share of the labels is kept, k is scaled by that share.
  settings: { neighbours: { usual: 500, paper: 500, least: 1 } },
  revision: '2',
  fitted: fittedSchema,
  stages,
  features,

  async *learn(study, { neighbours }) {
    const all = [...study.training, ...study.validation, ...study.test].map((photo) => photo.features);
    const { coding, rows } = await coded(all, study.training.length);
    const files = { [ROWS]: Buffer.concat(rows.map(({ buffer }) => new Uint8Array(buffer))) };

    function* compared(name: string, distances: Float32Array[], share = 1): Generator<Outcome<Fitted>> {
      const task = taskOf(study, distances, share);
      const { graph, chances, note } = byGraph(task);
      const trained = name === 'both' ? { fitted: { coding, graph }, files } : undefined;
      yield { name: `Graph, ${name}`, chances: task.test.map(chances), note, trained };
      const svm = bySvm(task);
      yield { name: `SVM, ${name}`, chances: task.test.map(svm.chances), note: svm.note };
      yield {
        name: `k-NN, ${name}`,
        chances: task.test.map(byNeighbours(task, Math.ceil(share * neighbours))),
      };
    }
    const globalWidth = all[0].global.length;
    const global = squaredDistances(rows.map((row) => row.subarray(0, globalWidth)));
    const words = squaredDistances(rows.map((row) => row.subarray(globalWidth)));
    const both = global.map((row, i) => row.map((squared, j) => squared + words[i][j]));
    yield* compared('both', both);
    for (const share of LABELLED_SHARES) yield* compared(`both, ${100 * share}% labelled`, both, share);
    yield* compared('global features', global);
    yield* compared('visual words', words);
  },

  classifier({ fitted: { coding, graph }, files }) {
    const all = new Float32Array(new Uint8Array(files[ROWS]).buffer);
    const width = coding.scales.length;
    const rows = graph.distributions.map((_, i) => all.subarray(i * width, (i + 1) * width));
    return Promise.resolve({
      async chances(photo) {
        const near = neighboursOf(rowOf(await features(photo), coding), rows, graph.neighbours);
        return joinGraph(graph, near).slice(0, -1);
      },
      [Symbol.dispose]: () => undefined,
    });
  },
};
