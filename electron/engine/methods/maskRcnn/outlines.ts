import { clamp, fromCrop, type Size, type Square } from '../../../../shared/geometry.ts';
import { pushRun, type Mask } from '../../../../shared/masks/mask.ts';
import type { Spot } from '../method.ts';
import { areaOf } from './boxes.ts';
import { INPUT, MASK_BINS, type Instance } from './detector.ts';

const isLesion = (chance: number): boolean => chance >= 0.5;

export function spotOf({ box, mask, kind, confidence }: Instance): Spot {
  const [left, top, right, bottom] = box;
  const area = (areaOf(box) * mask.filter(isLesion).length) / mask.length;
  return { kind, confidence, area, x: (left + right) / 2, y: (top + bottom) / 2 };
}

/** In the pixels of a picture, of which the network saw `square`. */
export function outlineOf({ box, mask }: Instance, square: Square, { width, height }: Size): Mask {
  const [from, to] = [0, 2].map((edge) => fromCrop({ x: box[edge], y: box[edge + 1] }, square, INPUT.size));
  const bin = (pixel: number, low: number, high: number): number =>
    clamp(Math.floor(((pixel + 0.5 - low) / (high - low)) * MASK_BINS), 0, MASK_BINS - 1);
  const edges: number[] = [];
  for (let y = Math.max(0, Math.round(from.y)); y < Math.min(height, Math.round(to.y)); y++)
    for (let x = Math.max(0, Math.round(from.x)); x < Math.min(width, Math.round(to.x)); x++)
      if (isLesion(mask[bin(y, from.y, to.y) * MASK_BINS + bin(x, from.x, to.x)]))
        pushRun(edges, y * width + x, y * width + x + 1);
  return Uint32Array.from(edges);
}
