import type { Box, Point, Size } from '../geometry.ts';

/**
 * A set of pixels, as the ascending positions (row × width + column) at which runs start and end.
 * Never changed in place. Lesions cover little of a photo, so set operations take microseconds.
 */
export type Mask = Uint32Array;

export const EMPTY: Mask = new Uint32Array();

/** Appends a run that starts no earlier than the last one did, joining the two if they touch. */
export function pushRun(edges: number[], start: number, end: number): void {
  if (end <= start) return;
  const last = edges.length - 1;
  if (last > 0 && start <= edges[last]) edges[last] = Math.max(edges[last], end);
  else edges.push(start, end);
}

function combine(a: Mask, b: Mask, rule: (inA: boolean, inB: boolean) => boolean): Mask {
  const edges = new Uint32Array(a.length + b.length);
  let i = b.length > 0 ? edgesUpTo(a, b[0] - 1) : 0;
  let j = 0;
  let n = 0;
  // Before and after `b`, `a` is copied whole or not at all: a dab on a vessel tree stays cheap.
  const copy = (part: Mask): void => {
    if (!rule(true, false)) return;
    edges.set(part, n);
    n += part.length;
  };
  copy(a.subarray(0, i));
  while (j < b.length) {
    const at = i < a.length && a[i] < b[j] ? a[i] : b[j];
    if (i < a.length && a[i] === at) i++;
    if (b[j] === at) j++;
    if (rule(i % 2 === 1, j % 2 === 1) !== (n % 2 === 1)) edges[n++] = at;
  }
  copy(a.subarray(i));
  return edges.slice(0, n);
}

export const union = (a: Mask, b: Mask): Mask => combine(a, b, (p, q) => p || q);
export const intersect = (a: Mask, b: Mask): Mask => combine(a, b, (p, q) => p && q);
export const subtract = (a: Mask, b: Mask): Mask => combine(a, b, (p, q) => p && !q);
/** The pixels in one mask only. Applied to either mask, it gives the other. */
export const difference = (a: Mask, b: Mask): Mask => combine(a, b, (p, q) => p !== q);

/** Joins masks pairwise, so that thousands of them take only a few passes. */
function fold(masks: readonly Mask[], join: (a: Mask, b: Mask) => Mask): Mask {
  if (masks.length <= 1) return masks.at(0) ?? EMPTY;
  const half = masks.length >> 1;
  return join(fold(masks.slice(0, half), join), fold(masks.slice(half), join));
}

export const unionAll = (masks: readonly Mask[]): Mask => fold(masks, union);
/** The mask that a series of differences leads to from an empty one. */
export const applyAll = (differences: readonly Mask[]): Mask => fold(differences, difference);

export function area(mask: Mask): number {
  let sum = 0;
  for (let i = 0; i < mask.length; i += 2) sum += mask[i + 1] - mask[i];
  return sum;
}

/** How many edges lie at or before a position: odd means that it is inside the mask. */
function edgesUpTo(mask: Mask, position: number): number {
  let low = 0;
  let high = mask.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (mask[middle] <= position) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function contains(mask: Mask, { x, y }: Point, width: number): boolean {
  return x >= 0 && x < width && edgesUpTo(mask, Math.floor(y) * width + Math.floor(x)) % 2 === 1;
}

/** Quick for a small patch and a large mask. */
export function overlaps(patch: Mask, mask: Mask): boolean {
  for (let i = 0; i < patch.length; i += 2) {
    const before = edgesUpTo(mask, patch[i]);
    if (before % 2 === 1 || (before < mask.length && mask[before] < patch[i + 1])) return true;
  }
  return false;
}

export function sameMask(a: Mask, b: Mask): boolean {
  return a === b || (a.length === b.length && a.every((edge, i) => edge === b[i]));
}

/** From 0 for no shared pixel to 1 for the same pixels, which two empty masks have. */
export function dice(a: Mask, b: Mask): number {
  const total = area(a) + area(b);
  return total === 0 ? 1 : (2 * area(intersect(a, b))) / total;
}

/** Visits the mask row by row, from row `top` up to but not including `bottom`. `right` is exclusive too. */
export function forEachSpan(
  mask: Mask,
  width: number,
  visit: (y: number, left: number, right: number) => void,
  top = 0,
  bottom = Infinity,
): void {
  const first = top * width;
  const last = bottom * width;
  for (let i = edgesUpTo(mask, first) & ~1; i < mask.length && mask[i] < last; i += 2) {
    const end = Math.min(mask[i + 1], last);
    for (let start = Math.max(mask[i], first); start < end;) {
      const y = Math.floor(start / width);
      const stop = Math.min(end, (y + 1) * width);
      visit(y, start - y * width, stop - y * width);
      start = stop;
    }
  }
}

/** The pixels whose value is at least `level`. */
export function fromPixels(pixels: ArrayLike<number>, level = 1): Mask {
  const edges: number[] = [];
  for (let i = 0; i < pixels.length; i++) if (pixels[i] >= level !== (edges.length % 2 === 1)) edges.push(i);
  if (edges.length % 2 === 1) edges.push(pixels.length);
  return Uint32Array.from(edges);
}

/** One byte a pixel, 0 or 255. */
export function toPixels(mask: Mask, { width, height }: Size): Uint8Array {
  const pixels = new Uint8Array(width * height);
  for (let i = 0; i < mask.length; i += 2) pixels.fill(255, mask[i], mask[i + 1]);
  return pixels;
}

export interface Shape {
  box: Box;
  centre: Point;
  area: number;
}

/** The mask must not be empty. */
export function measure(mask: Mask, width: number): Shape {
  let minX = width;
  let maxX = 0;
  let sumX = 0;
  let sumY = 0;
  let count = 0;
  forEachSpan(mask, width, (y, left, right) => {
    minX = Math.min(minX, left);
    maxX = Math.max(maxX, right);
    sumX += ((left + right) / 2) * (right - left);
    sumY += (y + 0.5) * (right - left);
    count += right - left;
  });
  const top = Math.floor(mask[0] / width);
  const bottom = Math.ceil(mask[mask.length - 1] / width);
  return {
    box: { x: minX, y: top, width: maxX - minX, height: bottom - top },
    centre: { x: sumX / count, y: sumY / count },
    area: count,
  };
}
