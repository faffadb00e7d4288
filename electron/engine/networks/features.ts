// A photo's features: the grading network's, then the measures of its lesions, then the encoder's. A head's card gives their widths.
import type { HeadCard } from './cards.ts';

export type Inputs = HeadCard['inputs'];

/** How many numbers analysis/measures.ts gives. */
export const LESION_MEASURES = 15;

export const widthOf = ({ grader, lesions, encoder }: Inputs): number => grader + lesions + encoder;

export const isMeasure = ({ grader, lesions }: Inputs, at: number): boolean =>
  at >= grader && at < grader + lesions;

export const measuresIn = ({ grader, lesions }: Inputs, features: Float32Array): Float32Array =>
  features.subarray(grader, grader + lesions);

export const encodedIn = ({ grader, lesions }: Inputs, features: Float32Array): Float32Array =>
  features.subarray(grader + lesions);

/** With no measures given, they are those of a clean retina. */
export function withMeasures(
  inputs: Inputs,
  features: Float32Array,
  measures: ArrayLike<number> = [],
): Float32Array {
  const copy = features.slice();
  measuresIn(inputs, copy).fill(0).set(measures);
  return copy;
}
