// Mask R-CNN's arithmetic on boxes. The twin of models/recipe/regions.py.
import * as tf from '@tensorflow/tfjs';
import { clamp } from '../../../../shared/geometry.ts';

/** In the pixels of the network's input. */
export type Edges = [left: number, top: number, right: number, bottom: number];

/** Channels last. */
export interface FeatureMap {
  values: Float32Array;
  size: number;
  channels: number;
}

const LARGEST_LOG_GROWTH = 3;

export const areaOf = ([left, top, right, bottom]: Edges): number => (right - left) * (bottom - top);

/** Moved and scaled by a network's four offsets, kept within the picture, and at least a pixel across. */
export function shifted(box: Edges, offsets: ArrayLike<number>, size: number): Edges {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const side = box[axis + 2] - box[axis];
    const centre = box[axis] + side * (0.5 + offsets[axis]);
    const half = (side * Math.exp(Math.min(offsets[axis + 2], LARGEST_LOG_GROWTH))) / 2;
    const low = clamp(centre - half, 0, size - 1);
    return [low, Math.max(Math.min(centre + half, size), low + 1)];
  });
  return [left, top, right, bottom];
}

/** The surest first, without any that overlaps a surer one by more than `overlap`. */
export function suppressed<T extends { box: Edges; confidence: number }>(
  found: readonly T[],
  overlap: number,
  most: number,
): T[] {
  if (found.length === 0) return [];
  const kept = tf.tidy(() => {
    const boxes = found.map(({ box }) => box);
    const confidences = found.map(({ confidence }) => confidence);
    return tf.image.nonMaxSuppression(boxes, confidences, most, overlap).arraySync();
  });
  return kept.map((index) => found[index]);
}

/** RoI align: the map is read at the centre of each of a box's `bins` × `bins` cells. */
export function aligned(
  { values, size, channels }: FeatureMap,
  stride: number,
  box: Edges,
  bins: number,
): Float32Array {
  const at = (axis: number, bin: number): number =>
    clamp((box[axis] + ((bin + 0.5) / bins) * (box[axis + 2] - box[axis])) / stride - 0.5, 0, size - 1);
  const region = new Float32Array(bins * bins * channels);
  for (let bin = 0; bin < bins * bins; bin++) {
    const x = at(0, bin % bins);
    const y = at(1, Math.floor(bin / bins));
    const column = Math.min(Math.floor(x), size - 2);
    const row = Math.min(Math.floor(y), size - 2);
    const between = (from: number): number =>
      values[from] + (values[from + channels] - values[from]) * (x - column);
    for (let channel = 0; channel < channels; channel++) {
      const corner = (row * size + column) * channels + channel;
      const upper = between(corner);
      region[bin * channels + channel] = upper + (between(corner + size * channels) - upper) * (y - row);
    }
  }
  return region;
}
