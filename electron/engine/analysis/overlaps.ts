// Each spot gets one class. The losing class is set just under its threshold, so that an annotator's slider can still find it.
import { fromCrop, distance } from '../../../shared/geometry.ts';
import type { LesionClass } from '../../../shared/layers.ts';
import { components } from '../../../shared/masks/components.ts';
import { area, fromPixels, measure, overlaps, type Mask } from '../../../shared/masks/mask.ts';
import type { ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { Disc } from './disc.ts';

/** A red spot over 125 µm is a haemorrhage. As a share of a 45° field's width: */
const WIDEST_MICROANEURYSM = 0.011;

export function settleOverlaps(
  maps: Record<string, ProbabilityMap>,
  thresholds: Record<string, number>,
  disc: Disc['disc'],
): void {
  const { size, square } = maps.MA;
  const level = (kind: LesionClass): number => Math.round(thresholds[kind] * 255);
  const patches = (kind: LesionClass): Mask[] => components(fromPixels(maps[kind].values, level(kind)), size);
  const runs = (kind: LesionClass, patch: Mask): Uint8Array[] =>
    Array.from({ length: patch.length / 2 }, (_, i) =>
      maps[kind].values.subarray(patch[2 * i], patch[2 * i + 1]),
    );
  const peak = (kind: LesionClass, patch: Mask): number =>
    Math.max(...runs(kind, patch).map((run) => Math.max(...run)));
  const drop = (kind: LesionClass, patch: Mask): void => {
    for (const run of runs(kind, patch)) run.fill(level(kind) - 1);
  };

  const dots = patches('MA');
  for (const blot of patches('HE')) {
    const within = dots.filter((dot) => overlaps(dot, blot));
    const small = area(blot) <= (Math.PI / 4) * (WIDEST_MICROANEURYSM * size) ** 2;
    if (small && within.some((dot) => peak('MA', dot) > peak('HE', blot))) drop('HE', blot);
    else for (const dot of within) drop('MA', dot);
  }
  // The cup and the vessels' reflexes are bright, and on some cameras look like exudates.
  for (const kind of ['EX', 'SE'] as const) {
    for (const patch of disc ? patches(kind) : []) {
      const centre = fromCrop(measure(patch, size).centre, square, size);
      if (disc && distance(centre, disc) < disc.diameter / 2) drop(kind, patch);
    }
  }
}
