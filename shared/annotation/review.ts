// The lists that an annotator steps through: the proposal's lesions, and the places where annotators differ.
import type { Size } from '../geometry.ts';
import type { Layer } from '../layers.ts';
import { components } from '../masks/components.ts';
import { area, EMPTY, intersect, overlaps, subtract, unionAll, type Mask } from '../masks/mask.ts';
import { confidences, type ProbabilityMap } from '../masks/proposal.ts';
import type { LayerState } from './sheet.ts';

export interface Candidate {
  layer: Layer;
  mask: Mask;
  /** From 0 to 1: the model's confidence, or the share of the place on which annotators agree. */
  certainty: number;
}

export const leastCertainFirst = (a: Candidate, b: Candidate): number => a.certainty - b.certainty;

/** The lesions that came from the proposal and that nobody has accepted or edited yet. */
export function unreviewed(layer: Layer, state: LayerState, map: ProbabilityMap, photo: Size): Candidate[] {
  if (state.threshold === null || state.approved) return [];
  const lesions = components(state.mask, photo.width).filter((lesion) => !overlaps(lesion, state.touched));
  return confidences(map, photo, lesions).map((certainty, i) => ({ layer, mask: lesions[i], certainty }));
}

/** The pixels that every annotator marked, which is where a consensus starts. */
export function agreed(masks: readonly Mask[]): Mask {
  return masks.length > 0 ? masks.reduce(intersect) : EMPTY;
}

/** The pixels on which `own` and the other masks do not all agree, excluding those in `settled`. */
export function unsettledPixels(own: Mask, others: readonly Mask[], settled: Mask): Mask {
  const all = [own, ...others];
  return subtract(subtract(unionAll(all), agreed(all)), settled);
}

/** Each patch that anyone marked and that holds an unsettled pixel. */
export function disputes(
  layer: Layer,
  own: Mask,
  others: readonly Mask[],
  settled: Mask,
  { width }: Size,
): Candidate[] {
  const unsettled = unsettledPixels(own, others, settled);
  if (unsettled.length === 0) return [];
  const shared = agreed(others);
  return components(unionAll([subtract(own, settled), ...others]), width)
    .filter((mask) => overlaps(mask, unsettled))
    .map((mask) => ({
      layer,
      mask,
      certainty: area(intersect(subtract(mask, unsettled), shared)) / area(mask),
    }));
}
