import { DISEASES, gradeEye, nhsGrade, type EyeRead } from '../../shared/screening/eye.ts';
import type { modelOpinion } from '../../shared/screening/fields.ts';
import { featureName, type ProtocolName } from '../../shared/screening/protocols/index.ts';
import { gradesInBrief, scaleGrades } from '../../shared/screening/scale.ts';
import { verdictName } from '../project/wording.ts';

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

export function eyeInBrief(read: EyeRead, protocol: ProtocolName): string {
  const result = gradeEye(read);
  if (read.view === 'missing') return 'No photo';
  const grades = scaleGrades(read, protocol);
  if (grades) return grades.retinopathy === null ? 'Ungradable' : gradesInBrief(grades);
  if (result.grade === null)
    return read.view === 'gradable' ? `Treated with laser, ${nhsGrade(result)}` : 'Ungradable';
  return [
    verdictName(result.grade),
    result.edemaRisk && `edema risk\u00a0${result.edemaRisk}`,
    nhsGrade(result),
  ]
    .filter(Boolean)
    .join(', ');
}

/** All that a read says of an eye, one thing at a time, so that two reads can be compared. */
export function statementsOn(read: EyeRead, protocol: ProtocolName): string[] {
  return [
    eyeInBrief(read, protocol),
    ...(read.view === 'ungradable' && eyeInBrief(read, protocol) !== 'Ungradable' ? ['Poor view'] : []),
    ...(read.missingReason.trim() ? [read.missingReason.trim()] : []),
    ...read.features.map((feature) => featureName(feature, protocol)),
    ...read.diseases.map((disease) => DISEASES[disease]),
    ...(read.acuity ? [`Acuity ${read.acuity}`] : []),
  ];
}

export const earlierReferral = ({ outcome, cause }: { outcome: string; cause: string }): string =>
  `An earlier read of these photos gave: ${outcome}${cause ? `, for “${cause}”` : ''}.`;
