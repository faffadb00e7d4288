import type { Point } from '../../../../shared/geometry.ts';
import type { Random } from './objective.ts';

/** A square picture, channels last. */
export interface Layered {
  values: ArrayLike<number>;
  size: number;
  channels: number;
}

export interface Pose {
  centre: Point;
  /** Source pixels per output pixel. */
  stride: number;
  angle: number;
  mirrored: boolean;
}

/** Half are quarter turns on whole pixels, which keep the finest detail. */
export function anyPose({ x, y }: Point, stride: number, random: Random): Pose {
  const mirrored = random() < 0.5;
  return random() < 0.5
    ? {
        centre: { x: Math.round(x), y: Math.round(y) },
        stride: 1,
        angle: (Math.floor(random() * 4) * Math.PI) / 2,
        mirrored,
      }
    : { centre: { x, y }, stride, angle: random() * 2 * Math.PI, mirrored };
}

/** Samples bilinearly. What lies outside the source is 0. */
export function warp(
  { values, size, channels }: Layered,
  { centre, stride, angle, mirrored }: Pose,
  side: number,
): Float32Array {
  const result = new Float32Array(side * side * channels);
  const cos = stride * Math.cos(angle);
  const sin = stride * Math.sin(angle);
  for (let i = 0; i < side * side; i++) {
    const u = ((i % side) + 0.5 - side / 2) * (mirrored ? -1 : 1);
    const v = Math.floor(i / side) + 0.5 - side / 2;
    const x = centre.x + cos * u - sin * v - 0.5;
    const y = centre.y + sin * u + cos * v - 0.5;
    for (let corner = 0; corner < 4; corner++) {
      const column = Math.floor(x) + (corner & 1);
      const row = Math.floor(y) + (corner >> 1);
      if (column < 0 || row < 0 || column >= size || row >= size) continue;
      const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
      for (let c = 0; c < channels; c++)
        result[i * channels + c] += weight * values[(row * size + column) * channels + c];
    }
  }
  return result;
}
