import type { Size } from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import { area, intersect, overlaps, unionAll, type Mask } from '../../../shared/masks/mask.ts';
import { enlarge, proposedPatches, type ProbabilityMap } from '../../../shared/masks/proposal.ts';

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

export interface Detection {
  threshold: number;
  /** Null where there is no lesion to find. */
  sensitivity: number | null;
  falsePerPhoto: number;
}

export interface MaskScores {
  photos: number;
  dice: number | null;
  aupr: number | null;
  lesions: number;
  atThreshold: Detection | null;
  curve: Detection[];
}

/** A true lesion is found if any proposed pixel lies on it; a proposed one is false if none of its pixels does. */
export function countMask(
  map: ProbabilityMap & { threshold: number },
  truth: Mask,
  photo: Size,
  byLesion: boolean,
): MaskCounts {
  const chances = enlarge(map, photo);
  const [all, marked] = [new Uint32Array(256), new Uint32Array(256)];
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

/** Pools the pixels and the lesions of all the photos, as IDRiD's challenge did. */
export function scoreMasks(photos: readonly MaskCounts[]): MaskScores {
  const sum = (of: (counts: MaskCounts) => number): number =>
    photos.reduce((total, counts) => total + of(counts), 0);
  const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  let [hits, calls, weighted] = [0, 0, 0];
  for (let level = 255; level >= 0; level--) {
    const gained = sum(({ marked }) => marked[level]);
    hits += gained;
    calls += sum(({ all }) => all[level]);
    if (gained > 0) weighted += (gained * hits) / calls;
  }
  const lesions = sum((counts) => counts.lesions);
  const points = photos[0].detections.map(({ threshold }, i) => ({
    threshold,
    sensitivity: ratio(
      sum(({ detections }) => detections[i].found),
      lesions,
    ),
    falsePerPhoto: sum(({ detections }) => detections[i].spurious) / photos.length,
  }));
  return {
    photos: photos.length,
    dice: ratio(2 * sum(({ shared }) => shared), hits + sum(({ proposed }) => proposed)),
    aupr: ratio(weighted, hits),
    lesions,
    atThreshold: points.at(0) ?? null,
    curve: points.slice(1),
  };
}
