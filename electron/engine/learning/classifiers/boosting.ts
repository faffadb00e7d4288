// LightGBM's algorithm for several classes: in each round a leaf-wise tree for each class, by Newton's step.
import { greatest, mean, range, shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { z } from 'zod';
import { softmax, type Predictor, type Table } from './classifier.ts';
import {
  binned,
  leafOf,
  splitAt,
  treeSchema,
  type Binned,
  type Leaf as TreeLeaf,
  type Tree,
} from './tree.ts';

export const BOOSTING = { rounds: 100, rate: 0.1, leaves: 15, bins: 63, columnShare: 0.2, fewestRows: 20 };
const LEAST_CURVATURE = 1e-3;

/** For each class, a prior and its trees. */
export const boostedSchema = z.array(z.object({ prior: z.number(), trees: z.array(treeSchema) }));
export type Boosted = z.infer<typeof boostedSchema>;

/** What one tree is grown from. */
interface Growth {
  data: Binned;
  columns: readonly number[];
  gradients: Float64Array;
  curvatures: Float64Array;
  settings: typeof BOOSTING;
}

/** For each column and bin: a count, and the sums of the curvatures and of the gradients. */
type Histogram = Float64Array;
const CELL = 3;

type Leaf = TreeLeaf & { histogram: Histogram };

/** Most of boosting's time goes here and in `examine`. */
function tally(
  { data, columns, gradients, curvatures, settings }: Growth,
  rows: Int32Array,
  into: Histogram,
): Histogram {
  // Copied once, so that the loop over each column reads them sequentially.
  const ownGradients = Float64Array.from(rows, (row) => gradients[row]);
  const ownCurvatures = Float64Array.from(rows, (row) => curvatures[row]);
  into.fill(0);
  for (let c = 0; c < columns.length; c++) {
    const bins = data.bins[columns[c]];
    const start = c * settings.bins;
    for (let i = 0; i < rows.length; i++) {
      const at = (start + bins[rows[i]]) * CELL;
      into[at]++;
      into[at + 1] += ownCurvatures[i];
      into[at + 2] += ownGradients[i];
    }
  }
  return into;
}

function examine(
  { columns, gradients, curvatures, settings }: Growth,
  rows: Int32Array,
  histogram: Histogram,
): Leaf {
  const { bins, fewestRows, rate } = settings;
  const curvature = sum(rows, (row) => curvatures[row]);
  const gradient = sum(rows, (row) => gradients[row]);
  const unsplit = gradient ** 2 / (curvature + 1e-12);
  const node = { value: [(rate * gradient) / (curvature + 1e-12)] };
  const leaf = { node, rows, histogram, gain: 1e-9, column: -1, bin: 0 };
  if (rows.length < 2 * fewestRows) return leaf;
  let best = unsplit + leaf.gain;
  for (let c = 0; c < columns.length; c++) {
    let count = 0;
    let left = 0;
    let pull = 0;
    for (let bin = 0, at = c * bins * CELL; bin < bins; bin++, at += CELL) {
      count += histogram[at];
      left += histogram[at + 1];
      pull += histogram[at + 2];
      if (count < fewestRows) continue;
      if (rows.length - count < fewestRows) break;
      const right = curvature - left;
      const rest = gradient - pull;
      // The gain, without a division.
      const scaled = pull * pull * right + rest * rest * left;
      if (scaled <= best * left * right || Math.min(left, right) < LEAST_CURVATURE) continue;
      best = scaled / (left * right);
      leaf.gain = best - unsplit;
      leaf.column = columns[c];
      leaf.bin = bin;
    }
  }
  return leaf;
}

/** The leaf with the highest gain is split first. `histograms` has room for one per leaf. */
function grow(growth: Growth, histograms: Histogram[]): { tree: Tree; leaves: Leaf[] } {
  const { data, gradients, settings } = growth;
  const all = Int32Array.from(gradients.keys());
  const root = examine(growth, all, tally(growth, all, histograms[0]));
  const leaves = new Set([root]);
  while (leaves.size < settings.leaves) {
    const best = greatest(leaves, ({ gain }) => gain);
    if (!best || best.column < 0) break;
    const { column, bin, rows, histogram } = best;
    const sides = [true, false].map((side) => rows.filter((row) => data.bins[column][row] <= bin === side));
    // Only the smaller side is counted. The other is what remains of their parent.
    const smaller = sides[sides[0].length <= sides[1].length ? 0 : 1];
    const counted = tally(growth, smaller, histograms[leaves.size]);
    for (let at = 0; at < histogram.length; at++) histogram[at] -= counted[at];
    const [left, right] = sides.map((side) => examine(growth, side, side === smaller ? counted : histogram));
    best.node.split = splitAt(data, best, left, right);
    leaves.add(left).add(right).delete(best);
  }
  return { tree: root.node, leaves: [...leaves] };
}

export function boost({ rows, labels, classes }: Table, settings = BOOSTING): Boosted {
  const data = binned(rows, settings.bins);
  const shuffle = shuffler(randomLcg(0.5));
  const width = Math.ceil(data.bins.length * settings.columnShare);
  const histograms = range(settings.leaves).map(() => new Float64Array(width * settings.bins * CELL));
  const boosted: Boosted = range(classes).map((label) => ({
    prior: Math.log(Math.max(1e-15, mean(labels, (each) => Number(each === label)) ?? 0)),
    trees: [],
  }));
  const scores = rows.map(() => boosted.map(({ prior }) => prior));
  for (let round = 0; round < settings.rounds; round++) {
    const chances = scores.map(softmax);
    for (const [label, { trees }] of boosted.entries()) {
      const growth = {
        data,
        settings,
        columns: shuffle(range(data.bins.length)).slice(0, width),
        gradients: Float64Array.from(chances, (each, i) => Number(labels[i] === label) - each[label]),
        curvatures: Float64Array.from(
          chances,
          (each) => (classes / (classes - 1)) * each[label] * (1 - each[label]),
        ),
      };
      const { tree, leaves } = grow(growth, histograms);
      if (!tree.split) continue;
      trees.push(tree);
      for (const leaf of leaves) for (const row of leaf.rows) scores[row][label] += leaf.node.value[0];
    }
  }
  return boosted;
}

export function throughBoosted(boosted: Boosted): Predictor {
  return (row) =>
    softmax(boosted.map(({ prior, trees }) => prior + sum(trees, (tree) => leafOf(tree, row)[0])));
}
