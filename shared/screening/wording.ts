import { GRADE_NAMES } from '../grading.ts';
import { DISEASES, FEATURES, gradeEye, type Eye, type EyeRead } from './eye.ts';
import type { Standing } from './workflow.ts';

export const EYE_NAMES: Record<Eye, string> = { right: 'Right eye', left: 'Left eye' };

export const STATUS_NAMES: Record<Standing['status'], string> = {
  first: 'Unread',
  second: 'Awaiting second read',
  arbitration: 'Awaiting arbitration',
  signed: 'Signed',
};

/** Never "normal": a photograph cannot show that. */
export function describeEye(read: EyeRead): string {
  const { grade } = gradeEye(read);
  if (read.view === 'missing')
    return `Not photographed: ${read.missingReason.trim() || 'no reason recorded'}`;
  if (grade === null)
    return read.view === 'gradable'
      ? 'Laser scars: treated retinopathy, whose grade a photo cannot show'
      : 'Ungradable';
  const name =
    grade === 0
      ? 'No diabetic retinopathy seen'
      : `${GRADE_NAMES[grade]} diabetic retinopathy (grade ${grade})`;
  return read.view === 'ungradable' ? `${name}, at least: the view is poor` : name;
}

export function describeTicks({ features, diseases }: EyeRead): string {
  return [...features.map((each) => FEATURES[each].name), ...diseases.map((each) => DISEASES[each])].join(
    '; ',
  );
}

/** A warning if the model takes a photo for the other eye than the one that is stated. */
export const wrongSide = (subject: string, stated: Eye | null, seen: Eye | null): string[] =>
  stated && seen && stated !== seen
    ? [`${subject} is said to be a ${stated} eye, but looks like a ${seen} one.`]
    : [];
