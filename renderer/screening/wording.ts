import { DISEASES, gradeEye, nhsGrade, type EyeRead } from '../../shared/screening/eye.ts';
import { featureName, type ProtocolName } from '../../shared/screening/protocols/index.ts';
import { gradesInBrief, needsFeatures, scaleGrades } from '../../shared/screening/scale.ts';
import { verdictName } from '../project/wording.ts';

export function eyeInBrief(read: EyeRead, protocol: ProtocolName): string {
  const result = gradeEye(read);
  if (read.view === 'missing') return 'No photo';
  if (needsFeatures(read, protocol)) return 'Tick its features';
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
