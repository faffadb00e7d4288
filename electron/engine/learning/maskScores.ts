import { mean, sum } from 'd3-array';
import { LESIONS, type Layer } from '../../../shared/layers.ts';
import type { Size } from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import { area, intersect, overlaps, unionAll, type Mask } from '../../../shared/masks/mask.ts';
import { enlarge, proposedPatches, type ProbabilityMap } from '../../../shared/masks/proposal.ts';
import { ratio } from './statistics.ts';

const CURVE = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1];

/** One layer of one photo against its ground truth. Counts add up over photos; scores do not. */
export interface MaskCounts {
  /** How many pixels got each chance from 0 to 255: all of them, and those that are truly marked. */
  all: number[];
  marked: number[];
  /** Pixels at the model's own threshold. */
  shared: number;
  proposed: number;
  lesions: number;
  /** At the model's own threshold, then along the curve. Empty for the disc and vessels. */
  detections: { threshold: number; found: number; spurious: number }[];
}

/** A true lesion is found if any proposed pixel lies on it; a proposed one is false if none of its pixels does. */
export function countMask(
  map: ProbabilityMap & { threshold: number },
  truth: Mask,
  photo: Size,
  byLesion: boolean,
): MaskCounts {
  const chances = enlarge(map, photo);
  const all = new Uint32Array(256);
  const marked = new Uint32Array(256);
  for (let i = 0; i < chances.length; i++) all[chances[i]]++;
  for (let run = 0; run < truth.length; run += 2)
    for (let i = truth[run]; i < truth[run + 1]; i++) marked[chances[i]]++;

  const lesions = byLesion ? components(truth, photo.width) : [];
  const cuts = (byLesion ? [map.threshold, ...CURVE] : [map.threshold]).map((threshold) => {
    const patches = proposedPatches(map, photo, threshold);
    return { threshold, patches, mask: unionAll(patches) };
  });
  return {
    all: [...all],
    marked: [...marked],
    shared: area(intersect(cuts[0].mask, truth)),
    proposed: area(cuts[0].mask),
    lesions: lesions.length,
    detections: (byLesion ? cuts : []).map(({ threshold, patches, mask }) => ({
      threshold,
      found: lesions.filter((lesion) => overlaps(lesion, mask)).length,
      spurious: patches.filter((patch) => !overlaps(patch, truth)).length,
    })),
  };
}

// The scores below pool the pixels and the lesions of all the photos, as IDRiD's challenge did.

type Photos = readonly MaskCounts[];

export const markedPixels = (photos: Photos): number => sum(photos, ({ marked }) => sum(marked));

/** Recall and precision at each chance at which recall grows, from the highest down. */
export function pixelCurve(photos: Photos): [recall: number, precision: number][] {
  const all = new Float64Array(256);
  const marked = new Float64Array(256);
  for (const photo of photos) {
    for (let level = 0; level < 256; level++) {
      all[level] += photo.all[level];
      marked[level] += photo.marked[level];
    }
  }
  const curve: [number, number][] = [];
  const total = sum(marked);
  for (let level = 255, hits = 0, calls = 0; level >= 0; level--) {
    hits += marked[level];
    calls += all[level];
    if (marked[level] > 0) curve.push([hits / total, hits / calls]);
  }
  return curve;
}

export function aupr(photos: Photos): number | null {
  const curve = pixelCurve(photos);
  const under = sum(curve, ([recall, precision], i) => (recall - (i ? curve[i - 1][0] : 0)) * precision);
  return curve.length > 0 ? under : null;
}

export function dice(photos: Photos): number | null {
  return ratio(
    2 * sum(photos, ({ shared }) => shared),
    markedPixels(photos) + sum(photos, ({ proposed }) => proposed),
  );
}

/** `cut` is 0 for the model's own threshold, and from 1 along the curve. */
export function lesionsFound(photos: Photos, cut = 0): number | null {
  return ratio(
    sum(photos, ({ detections }) => detections[cut].found),
    sum(photos, ({ lesions }) => lesions),
  );
}

export function falseLesions(photos: Photos, cut = 0): number {
  return sum(photos, ({ detections }) => detections[cut].spurious) / photos.length;
}

export function detectionCurve(photos: Photos): [falseLesions: number, found: number][] {
  return CURVE.map((_, i) => [falseLesions(photos, i + 1), lesionsFound(photos, i + 1) ?? 0]);
}

export interface MaskCase {
  /** Only for the layers that have a ground truth. */
  counts: Partial<Record<Layer, MaskCounts>>;
}

export function countsOf(cases: readonly MaskCase[], layer: Layer): MaskCounts[] {
  return cases.flatMap(({ counts }) => counts[layer] ?? []);
}

/** Over the kinds of lesion that occur. */
export function meanLesionAupr(cases: readonly MaskCase[]): number | null {
  return mean(LESIONS.map((kind) => aupr(countsOf(cases, kind)))) ?? null;
}

/** Wang's other four measures, over every pixel of the photos. */
export function pixelScores(
  photos: Photos,
): Record<'accuracy' | 'specificity' | 'precision' | 'AUROC', number | null> {
  const all = sum(photos, ({ all }) => sum(all));
  const marked = markedPixels(photos);
  const hits = sum(photos, ({ shared }) => shared);
  const calls = sum(photos, ({ proposed }) => proposed);
  let outscored = 0;
  let below = 0;
  for (let level = 0; level < 256; level++) {
    const vessel = sum(photos, ({ marked }) => marked[level]);
    const other = sum(photos, ({ all }) => all[level]) - vessel;
    outscored += vessel * (below + other / 2);
    below += other;
  }
  const leftAlone = all - marked - (calls - hits);
  return {
    accuracy: ratio(hits + leftAlone, all),
    specificity: ratio(leftAlone, all - marked),
    precision: ratio(hits, calls),
    AUROC: ratio(outscored, marked * below),
  };
}
