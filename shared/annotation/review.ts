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

/** Each patch that anyone marked, unless all marked it alike. */
export function disputes(layer: Layer, masks: readonly Mask[], { width }: Size): Candidate[] {
  const shared = agreed(masks);
  return components(unionAll(masks), width)
    .map((mask) => ({ layer, mask, certainty: area(intersect(shared, mask)) / area(mask) }))
    .filter(({ certainty }) => certainty < 1);
}

/** A dispute is settled once a person has decided every pixel of it. */
export function isSettled({ mask }: Candidate, { touched }: LayerState): boolean {
  return overlaps(mask, touched) && subtract(mask, touched).length === 0;
}
