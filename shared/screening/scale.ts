// An eye's grades on a protocol's own scale, which follow from the ticked features alone.
import { FEATURES, gradeEye, type EyeRead } from './eye.ts';
import { findingsInEye } from './outcome.ts';
import { pathwayOf, PROTOCOLS, type ProtocolName } from './protocols/index.ts';

export interface ScaleGrades {
  /** Null where the eye could not be graded. */
  retinopathy: string | null;
  maculopathy: 'M0' | 'M1' | null;
  laser: 'P0' | 'P1' | null;
}

/** Null for a protocol on the international scale. */
export function scaleGrades(eye: EyeRead, protocol: ProtocolName): ScaleGrades | null {
  const { scale } = PROTOCOLS[protocol];
  if (!scale) return null;
  const [grade] = Object.entries(scale).filter(
    ([, features]) => features.length === 0 || features.some((feature) => eye.features.includes(feature)),
  )[0];
  const clear = eye.view === 'gradable';
  // Referable disease that is visible overrides poor quality; anything less proves nothing.
  const referred = findingsInEye(eye, protocol).some((each) =>
    ['urgent', 'referral'].includes(pathwayOf(each)),
  );
  const { m, laser } = gradeEye(eye);
  return {
    retinopathy: clear || referred ? grade : null,
    maculopathy: m === 1 ? 'M1' : clear ? 'M0' : null,
    laser: laser ? 'P1' : clear ? 'P0' : null,
  };
}

/** As in "R1 M0 P0". U is ungradable. */
export const gradesInBrief = ({ retinopathy, maculopathy, laser }: ScaleGrades): string =>
  [retinopathy ?? 'U', maculopathy, laser].filter(Boolean).join(' ');

/** A typed grade can stand for several grades of another scale, so such a protocol cannot accept one in place of features. */
export function needsFeatures({ view, typedGrade, features }: EyeRead, protocol: ProtocolName): boolean {
  const implied = Math.max(0, ...features.map((feature) => FEATURES[feature].grade));
  return PROTOCOLS[protocol].scale !== null && view !== 'missing' && (typedGrade ?? 0) > implied;
}
