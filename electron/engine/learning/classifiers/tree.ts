// Trees that classify. Each row has a weight and a class; a leaf gives the classes' shares, and a split is by Gini.
import { bisectLeft, greatest, min, range } from 'd3-array';
import { z } from 'zod';
import { columnOf, type Row } from './classifier.ts';

export interface Binned {
  /** For each column, the highest value in each bin but the last. */
  edges: number[][];
  bins: Uint8Array[];
}

export interface Growth {
  /** The rows to use. A row may come more than once. */
  rows: Int32Array;
  weights: Float64Array;
  /** `outputs` to a row, each already multiplied by the row's weight. */
  sums: Float64Array;
  outputs: number;
  /** The columns that a node may split on. */
  columns: () => readonly number[];
  mostLeaves: number;
}

export interface Tree {
  value: number[];
  split?: { column: number; edge: number; left: Tree; right: Tree };
}

export const treeSchema: z.ZodType<Tree> = z.lazy(() =>
  z.object({
    value: z.array(z.number()),
    split: z.object({ column: z.int(), edge: z.number(), left: treeSchema, right: treeSchema }).optional(),
  }),
);

export function binned(rows: readonly Row[], most: number): Binned {
  const columns = range(rows[0].length).map((j) => columnOf(rows, j));
  const edges = columns.map((column) => {
    const sorted = Float64Array.from(column).sort();
    const distinct = [...new Set(sorted)];
    const tops =
      distinct.length <= most
        ? distinct
        : [...new Set(range(1, most).map((i) => sorted[Math.floor((i * sorted.length) / most)]))];
    return tops
      .filter((top) => top < sorted[sorted.length - 1])
      .map((top) => (top + distinct[bisectLeft(distinct, top) + 1]) / 2);
  });
  return {
    edges,
    bins: columns.map((column, j) => Uint8Array.from(column, (value) => bisectLeft(edges[j], value))),
  };
}

export interface Leaf {
  node: Tree;
  rows: Int32Array;
  gain: number;
  column: number;
  bin: number;
}

function tally(
  cells: Float64Array,
  bins: Uint8Array,
  rows: Int32Array,
  own: Float64Array,
  stride: number,
): void {
  for (let i = 0, from = 0; i < rows.length; i++, from += stride) {
    const at = bins[rows[i]] * stride;
    for (let k = 0; k < stride; k++) cells[at + k] += own[from + k];
  }
}

function examine({ edges, bins }: Binned, growth: Growth, rows: Int32Array): Leaf {
  const { weights, sums, outputs } = growth;
  // Each cell holds a count, a weight and the sums.
  const stride = outputs + 2;
  const whole = new Float64Array(stride);
  const left = new Float64Array(stride);
  const cells = new Float64Array(256 * stride);
  // Gathered once, so that the loop over columns reads them in order.
  const own = new Float64Array(rows.length * stride);
  rows.forEach((row, i) => {
    own.set([1, weights[row], ...sums.subarray(row * outputs, (row + 1) * outputs)], i * stride);
    for (let k = 0; k < stride; k++) whole[k] += own[i * stride + k];
  });
  const value = Array.from(whole.subarray(2), (sum) => sum / (whole[1] + 1e-12));
  const leaf = { node: { value }, rows, gain: 1e-9, column: -1, bin: 0 };
  const unsplit = value.reduce((total, mean) => total + mean * mean * whole[1], 0);

  for (const column of rows.length > 1 ? growth.columns() : []) {
    const last = edges[column].length;
    cells.fill(0, 0, (last + 1) * stride);
    left.fill(0);
    tally(cells, bins[column], rows, own, stride);
    for (let bin = 0; bin < last; bin++) {
      if (cells[bin * stride] === 0) continue;
      for (let k = 0; k < stride; k++) left[k] += cells[bin * stride + k];
      if (left[0] === whole[0] || Math.min(left[1], whole[1] - left[1]) < 1e-3) continue;
      let gain = -unsplit;
      for (let k = 2; k < stride; k++)
        gain +=
          (left[k] * left[k]) / left[1] +
          ((whole[k] - left[k]) * (whole[k] - left[k])) / (whole[1] - left[1]);
      if (gain > leaf.gain) [leaf.gain, leaf.column, leaf.bin] = [gain, column, bin];
    }
  }
  return leaf;
}

/** Puts the split midway across any bins that hold none of this node's rows. */
export function splitAt(
  { bins, edges }: Binned,
  { column, bin }: Leaf,
  left: Leaf,
  right: Leaf,
): Tree['split'] {
  const next = min(right.rows, (row) => bins[column][row]) ?? bin + 1;
  return {
    column,
    edge: (edges[column][bin] + edges[column][next - 1]) / 2,
    left: left.node,
    right: right.node,
  };
}

/** Grows leaf by leaf, highest gain first. */
export function growTree(data: Binned, growth: Growth): Tree {
  const root = examine(data, growth, growth.rows);
  const leaves = new Set([root]);
  while (leaves.size < growth.mostLeaves) {
    const best = greatest(leaves, ({ gain }) => gain);
    if (!best || best.column < 0) break;
    const { column, bin, rows, node } = best;
    const [left, right] = [true, false].map((side) =>
      examine(
        data,
        growth,
        rows.filter((row) => data.bins[column][row] <= bin === side),
      ),
    );
    node.split = splitAt(data, best, left, right);
    leaves.add(left).add(right).delete(best);
  }
  return root.node;
}

export function leafOf(tree: Tree, row: Row): number[] {
  while (tree.split) tree = row[tree.split.column] <= tree.split.edge ? tree.split.left : tree.split.right;
  return tree.value;
}
