// Why a visit has its outcome, in terms of what the grader saw.
import { GRADE_NAMES } from '../grading.ts';
import { EYES, gradeEye, type EyeRead } from './eye.ts';
import { findingsFor, signsIn, signsOfVisit, type VisitRead } from './outcome.ts';
import { featureName, type ProtocolName } from './protocols/index.ts';
import { EYE_NAMES } from './wording.ts';

function causesInEye(eye: EyeRead, protocol: ProtocolName, unseen: boolean): string[] {
  if (eye.view === 'missing') return unseen ? ['Not photographed'] : [];
  const refers = (entry: EyeRead): boolean => findingsFor(signsIn(entry), protocol).length > 0;
  const clear: EyeRead = { ...eye, view: 'gradable', typedGrade: null };
  const features = eye.features
    .filter((feature) => refers({ ...clear, features: [feature] }))
    .map(
      (feature) =>
        featureName(feature, protocol) +
        (feature === 'redNearFovea' ? `, with acuity ${eye.acuity ?? ''}` : ''),
    );
  const { typedGrade } = eye;
  const typed =
    typedGrade !== null &&
    typedGrade > (gradeEye(clear).grade ?? 0) &&
    refers({ ...clear, features: [], typedGrade });
  return [
    ...(typed ? [`${GRADE_NAMES[typedGrade]} diabetic retinopathy`] : []),
    ...features,
    ...(eye.view === 'ungradable' ? ['The view is too poor to grade fully'] : []),
  ];
}

/** A line for each eye that calls for more than routine recall, and one for another cause. */
export function causesOf(read: VisitRead, protocol: ProtocolName): string[] {
  const signs = signsOfVisit(read);
  const ofEyes = EYES.flatMap((side) => {
    const causes = causesInEye(read.eyes[side], protocol, signs.includes('missing'));
    return causes.length > 0 ? `${EYE_NAMES[side]}: ${causes.join('; ')}.` : [];
  });
  return signs.includes('otherCause') ? [...ofEyes, `Other cause: ${read.otherReferral}`] : ofEyes;
}
