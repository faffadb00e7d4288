import { GRADE_NAMES } from '../grading.ts';
import { DISEASES, gradeEye, type Eye, type EyeRead } from './eye.ts';
import type { modelOpinion } from './fields.ts';
import { featureName, type ProtocolName } from './protocols/index.ts';
import { gradesInBrief, scaleGrades, type ScaleGrades } from './scale.ts';
import type { Standing } from './workflow.ts';

export const EYE_NAMES: Record<Eye, string> = { right: 'Right eye', left: 'Left eye' };

export const STATUS_NAMES: Record<Standing['status'], string> = {
  first: 'Unread',
  second: 'Awaiting second read',
  arbitration: 'Awaiting arbitration',
  signed: 'Signed',
};

export const RETINOPATHY_NAMES: Partial<Record<string, string>> = {
  R0: 'No diabetic retinopathy seen',
  R1: 'Background diabetic retinopathy',
  R2L: 'Pre-proliferative diabetic retinopathy, lower risk',
  R2H: 'Pre-proliferative diabetic retinopathy, higher risk',
  R3S: 'Proliferative diabetic retinopathy, stable after treatment',
  R3A: 'Active proliferative diabetic retinopathy',
};

function describeOnScale(grades: ScaleGrades, { view }: EyeRead): string {
  if (grades.retinopathy === null) return 'Ungradable';
  const treated = grades.retinopathy === 'R0' && grades.laser === 'P1';
  const name = treated ? 'Laser scars' : RETINOPATHY_NAMES[grades.retinopathy];
  return `${name ?? ''} (${gradesInBrief(grades)})${view === 'ungradable' ? ', at least: the view is poor' : ''}`;
}

/** Never "normal": a photograph cannot show that. */
export function describeEye(read: EyeRead, protocol: ProtocolName): string {
  const { grade } = gradeEye(read);
  if (read.view === 'missing')
    return `Not photographed: ${read.missingReason.trim() || 'no reason recorded'}`;
  const grades = scaleGrades(read, protocol);
  if (grades) return describeOnScale(grades, read);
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

export function describeTicks({ features, diseases }: EyeRead, protocol: ProtocolName): string {
  return [
    ...features.map((each) => featureName(each, protocol)),
    ...diseases.map((each) => DISEASES[each]),
  ].join('; ');
}

/** A warning if the model takes a photo for the other eye than the one that is stated. */
export const wrongSide = (subject: string, stated: Eye | null, seen: Eye | null): string[] =>
  stated && seen && stated !== seen
    ? [`${subject} is said to be a ${stated} eye, but looks like a ${seen} one.`]
    : [];

export function opinionName({
  grade,
  referable,
  serious,
  attention,
  complete,
}: ReturnType<typeof modelOpinion>): string {
  if (serious.length > 0 && (grade ?? 0) < 2) return 'other disease';
  if (referable) return grade !== null && grade >= 2 ? `grade ${grade}, refer` : 'ungradable';
  if (!complete) return 'not analysed yet';
  return grade === null ? 'no retina' : `grade ${grade}${attention ? ', check' : ''}`;
}
