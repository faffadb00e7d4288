import { forEachSpan, pushRun, type Mask } from './mask.ts';

/** Splits a mask into its separate patches, in reading order. Pixels that touch at a corner are one patch. */
export function components(mask: Mask, width: number): Mask[] {
  const spans: { y: number; left: number; right: number }[] = [];
  const parents: number[] = [];
  const rootOf = (span: number): number => {
    while (parents[span] !== span) span = parents[span] = parents[parents[span]];
    return span;
  };

  let above = 0;
  forEachSpan(mask, width, (y, left, right) => {
    const self = spans.push({ y, left, right }) - 1;
    parents.push(self);
    while (spans[above].y < y - 1 || (spans[above].y === y - 1 && spans[above].right < left)) above++;
    for (let other = above; spans[other].y === y - 1 && spans[other].left <= right; other++) {
      parents[rootOf(self)] = rootOf(other);
    }
  });

  const patches = new Map<number, number[]>();
  spans.forEach(({ y, left, right }, span) => {
    const root = rootOf(span);
    const edges = patches.get(root) ?? [];
    patches.set(root, edges);
    pushRun(edges, y * width + left, y * width + right);
  });
  return Array.from(patches.values(), (edges) => Uint32Array.from(edges));
}
