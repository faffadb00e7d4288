import { maxIndex, mean, range, shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { softmax, type Predictor, type Table } from './classifier.ts';
import { binned, growTree, leafOf, type Growth, type Tree } from './tree.ts';

const FINE_BINS = 255;

function classGrowth(
  { rows, labels, classes }: Table,
  weights = new Float64Array(labels.length).fill(1),
): Growth {
  const sums = new Float64Array(labels.length * classes);
  labels.forEach((label, i) => (sums[i * classes + label] = weights[i]));
  const all = range(rows[0].length);
  return {
    rows: Int32Array.from(labels.keys()),
    weights,
    sums,
    outputs: classes,
    columns: () => all,
    mostLeaves: Infinity,
    fewestRows: 1,
  };
}

export function decisionTree(table: Table): Predictor {
  const tree = growTree(binned(table.rows, FINE_BINS), classGrowth(table));
  return (row) => leafOf(tree, row);
}

/** Unpruned trees on bootstrap samples, each node choosing among the square root of the columns. */
export function randomForest(table: Table, size = 100): Predictor {
  const [data, growth, random] = [binned(table.rows, FINE_BINS), classGrowth(table), randomLcg(0.5)];
  const { length } = data.bins;
  const columns = (): number[] =>
    shuffler(random)(range(length)).slice(0, Math.max(1, Math.floor(Math.sqrt(length))));
  const trees = range(size).map(() =>
    growTree(data, { ...growth, columns, rows: growth.rows.map(() => random() * growth.rows.length) }),
  );
  return (row) => range(table.classes).map((label) => mean(trees, (tree) => leafOf(tree, row)[label]) ?? 0);
}

/** SAMME, on stumps. */
export function adaBoost(table: Table, rounds = 50): Predictor {
  const { rows, labels, classes } = table;
  const data = binned(rows, FINE_BINS);
  let weights = new Float64Array(rows.length).fill(1);
  const stumps: { tree: Tree; say: number }[] = [];
  while (stumps.length < rounds) {
    const tree = growTree(data, { ...classGrowth(table, weights), mostLeaves: 2 });
    const wrong = rows.map((row, i) => Number(maxIndex(leafOf(tree, row)) !== labels[i]));
    const error = sum(wrong, (missed, i) => missed * weights[i]) / rows.length;
    const say = error > 0 ? Math.log(((1 - error) / error) * (classes - 1)) : 1;
    if (say <= 0) break;
    stumps.push({ tree, say });
    if (error === 0) break;
    const raised = weights.map((weight, i) => weight * Math.exp(say * wrong[i]));
    const scale = rows.length / sum(raised);
    weights = raised.map((weight) => weight * scale);
  }
  const all = sum(stumps, ({ say }) => say) || 1;
  return (row) =>
    softmax(
      range(classes).map(
        (label) =>
          sum(
            stumps,
            ({ tree, say }) => say * (maxIndex(leafOf(tree, row)) === label ? 1 : -1 / (classes - 1)),
          ) /
          all /
          (classes - 1),
      ),
    );
}

export const BOOSTING = { rounds: 100, rate: 0.1, leaves: 15, bins: 63, columnShare: 0.2, fewestRows: 20 };

/** LightGBM's algorithm for several classes: a leaf-wise tree for each class in each round, by Newton's step. */
export function boostedTrees(
  { rows, labels, classes }: Table,
  { rounds, rate, leaves, bins, columnShare, fewestRows } = BOOSTING,
): Predictor {
  const [data, shuffle] = [binned(rows, bins), shuffler(randomLcg(0.5))];
  const priors = range(classes).map((label) =>
    Math.log(Math.max(1e-15, mean(labels, (each) => Number(each === label)) ?? 0)),
  );
  const scores = rows.map(() => [...priors]);
  const forests = range(classes).map((): Tree[] => []);
  for (let round = 0; round < rounds; round++) {
    const chances = scores.map(softmax);
    forests.forEach((forest, label) => {
      const columns = shuffle(range(data.bins.length)).slice(0, Math.ceil(data.bins.length * columnShare));
      const tree = growTree(data, {
        rows: Int32Array.from(labels.keys()),
        weights: Float64Array.from(
          chances,
          (each) => (classes / (classes - 1)) * each[label] * (1 - each[label]),
        ),
        sums: Float64Array.from(chances, (each, i) => Number(labels[i] === label) - each[label]),
        outputs: 1,
        columns: () => columns,
        mostLeaves: leaves,
        fewestRows,
      });
      if (!tree.split) return;
      forest.push(tree);
      rows.forEach((row, i) => (scores[i][label] += rate * leafOf(tree, row)[0]));
    });
  }
  return (row) =>
    softmax(
      forests.map((forest, label) => priors[label] + rate * sum(forest, (tree) => leafOf(tree, row)[0])),
    );
}
