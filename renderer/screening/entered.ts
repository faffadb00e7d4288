// A form starts with nothing entered. That signs as "no retinopathy seen", but must not look like a grade before then.
import { byKey } from '../../shared/layers.ts';
import { EYES, type EyeRead } from '../../shared/screening/eye.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';

export const isEntered = ({ view, typedGrade, features }: EyeRead): boolean =>
  view !== 'gradable' || typedGrade !== null || features.length > 0;

/** A copy of a signed read to go on from. Its healthy eyes were graded, so they count as entered. */
export function startingFrom(read: VisitRead): VisitRead {
  const eyes = byKey(EYES, (side) => {
    const eye = read.eyes[side];
    const typedGrade = isEntered(eye) ? eye.typedGrade : 0;
    return { ...eye, typedGrade, features: [...eye.features], diseases: [...eye.diseases] };
  });
  return { ...read, eyes };
}
