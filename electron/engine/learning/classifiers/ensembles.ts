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
  };
}

export function decisionTree(table: Table): Predictor {
  const tree = growTree(binned(table.rows, FINE_BINS), classGrowth(table));
  return (row) => leafOf(tree, row);
}

/** Unpruned trees on bootstrap samples, each node choosing among the square root of the columns. */
export function randomForest(table: Table, size = 100): Tree[] {
  const data = binned(table.rows, FINE_BINS);
  const growth = classGrowth(table);
  const random = randomLcg(0.5);
  const { length } = data.bins;
  const columns = (): number[] =>
    shuffler(random)(range(length)).slice(0, Math.max(1, Math.floor(Math.sqrt(length))));
  return range(size).map(() =>
    growTree(data, { ...growth, columns, rows: growth.rows.map(() => random() * growth.rows.length) }),
  );
}

export function throughForest(trees: readonly Tree[]): Predictor {
  return (row) => {
    const votes = trees.map((tree) => leafOf(tree, row));
    return votes[0].map((_, label) => mean(votes, (vote) => vote[label]) ?? 0);
  };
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
