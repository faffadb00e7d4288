import { gradeEye, nhsGrade, type EyeRead } from '../../shared/screening/eye.ts';
import type { modelOpinion } from '../../shared/screening/fields.ts';
import { verdictName } from '../project/wording.ts';

export function opinionName({
  grade,
  referable,
  serious,
  attention,
  complete,
}: ReturnType<typeof modelOpinion>): string {
  if (serious.length > 0 && (grade ?? 0) < 2) return 'other disease, refer';
  if (referable) return grade !== null && grade >= 2 ? `grade ${grade}, refer` : 'ungradable, refer';
  if (!complete) return 'waiting';
  return grade === null ? 'no retina' : `grade ${grade}${attention ? ', needs attention' : ''}`;
}

export function eyeInBrief(read: EyeRead): string {
  const result = gradeEye(read);
  if (read.view === 'missing') return 'No photo';
  if (result.grade === null)
    return read.view === 'gradable' ? `Treated with laser, ${nhsGrade(result)}` : 'Ungradable';
  return [verdictName(result.grade), result.edemaRisk && `edema ${result.edemaRisk}`, nhsGrade(result)]
    .filter(Boolean)
    .join(', ');
}

export const earlierReferral = ({ outcome, cause }: { outcome: string; cause: string }): string =>
  `An earlier read of these photos gave: ${outcome}${cause ? `, for “${cause}”` : ''}.`;
