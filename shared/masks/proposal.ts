import { clamp, fromCrop, toCrop, type Size, type Square } from '../geometry.ts';
import { components } from './components.ts';
import { area, forEachSpan, pushRun, unionAll, type Mask } from './mask.ts';

/** A network's output for one layer: `size` × `size` chances from 0 to 255, over a square of the photo. */
export interface ProbabilityMap {
  values: Uint8Array;
  size: number;
  square: Square;
}

/** In the network's pixels. A smaller patch is a peak that barely grazed the threshold. */
const SMALLEST_PATCH = 2;

/** Reads a map at the photo's pixels, by bilinear interpolation. */
export function sampler(
  { values, size, square }: ProbabilityMap,
  photo: Size,
): (x: number, y: number) => number {
  const cell = (at: number): number => clamp(at - 0.5, 0, size - 1.000001);
  const inCrop = (i: number): { x: number; y: number } => toCrop({ x: i + 0.5, y: i + 0.5 }, square, size);
  const columns = new Float64Array(photo.width).map((_, x) => cell(inCrop(x).x));
  const rows = new Float64Array(photo.height).map((_, y) => cell(inCrop(y).y));
  return (x, y) => {
    const column = columns[x] | 0;
    const row = rows[y] | 0;
    const across = columns[x] - column;
    const i = row * size + column;
    const upper = values[i] + (values[i + 1] - values[i]) * across;
    const lower = values[i + size] + (values[i + size + 1] - values[i + size]) * across;
    return Math.round(upper + (lower - upper) * (rows[y] - row));
  };
}

/** Visits the stretches of photo rows where the map might reach `level`, which spares nearly all of it. */
function forEachCandidate(
  { values, size, square }: ProbabilityMap,
  photo: Size,
  level: number,
  visit: (y: number, left: number, right: number) => void,
): void {
  const first = Math.max(0, square.left);
  const last = Math.min(photo.width, square.left + square.side);
  const photoColumn = (x: number): number => fromCrop({ x, y: 0 }, square, size).x;
  let stretches: number[] = [];
  let foundFor = -1;
  for (let y = Math.max(0, square.top); y < Math.min(photo.height, square.top + square.side); y++) {
    const row = clamp(Math.floor(toCrop({ x: 0, y: y + 0.5 }, square, size).y - 0.5), 0, size - 2);
    if (row !== foundFor) {
      stretches = [];
      foundFor = row;
      for (let x = 0, i = row * size; x < size; x++, i++) {
        if (values[i] < level && values[i + size] < level) continue;
        const left = Math.floor(photoColumn(x - 0.5));
        const right = Math.ceil(photoColumn(x + 1.5));
        pushRun(stretches, Math.max(first, left), Math.min(last, right));
      }
    }
    for (let i = 0; i < stretches.length; i += 2) visit(y, stretches[i], stretches[i + 1]);
  }
}

/** The map at the photo's size. */
export function enlarge(map: ProbabilityMap, photo: Size): Uint8Array {
  const pixels = new Uint8Array(photo.width * photo.height);
  const at = sampler(map, photo);
  forEachCandidate(map, photo, 1, (y, left, right) => {
    for (let x = left; x < right; x++) pixels[y * photo.width + x] = at(x, y);
  });
  return pixels;
}

/** The separate patches that a map gives at a threshold between 0 and 1, in the photo's pixels. */
export function proposedPatches(map: ProbabilityMap, photo: Size, threshold: number): Mask[] {
  const level = Math.max(1, Math.round(threshold * 255));
  const at = sampler(map, photo);
  const edges: number[] = [];
  forEachCandidate(map, photo, level, (y, left, right) => {
    for (let x = left; x < right; x++) {
      if (at(x, y) >= level) pushRun(edges, y * photo.width + x, y * photo.width + x + 1);
    }
  });
  const smallest = SMALLEST_PATCH * (map.square.side / map.size) ** 2;
  return components(Uint32Array.from(edges), photo.width).filter((patch) => area(patch) >= smallest);
}

/** The one way that a map becomes a mask, on the screen and in every file. */
export function proposedMask(map: ProbabilityMap, photo: Size, threshold: number): Mask {
  return unionAll(proposedPatches(map, photo, threshold));
}

/** The highest chance, from 0 to 1, within each patch. */
export function confidences(map: ProbabilityMap, photo: Size, patches: readonly Mask[]): number[] {
  const at = sampler(map, photo);
  return patches.map((patch) => {
    let peak = 0;
    forEachSpan(patch, photo.width, (y, left, right) => {
      for (let x = left; x < right; x++) peak = Math.max(peak, at(x, y));
    });
    return peak / 255;
  });
}
