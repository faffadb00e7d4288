// An eye is cleared only if one of its fields shows the macula. The others are then graded on what they do show.
import { showsRetina, type Findings } from '../findings.ts';
import type { Eye } from './eye.ts';

/** Whether a field shows that eye's macula well enough to clear it. One that looks like the other eye does not. */
export const showsMacula = (findings: Findings | undefined, eye: Eye | null): boolean =>
  findings?.status === 'graded' &&
  !(findings.maculaUnseen ?? findings.fovea === null) &&
  (eye === null || (findings.eye ?? eye) === eye);

/** A field's findings, given that its eye's macula has been seen. */
export function givenMacula(findings: Findings): Findings {
  if (findings.status !== 'ungradable') return findings;
  const { withPartner, reason: _, ...retina } = findings;
  return withPartner ? { ...retina, ...withPartner, status: 'graded' } : findings;
}

/** `ofEye` are the findings of the fields that are said to be of that eye, at one visit. */
export function amongPartners(findings: Findings, ofEye: readonly Findings[], eye: Eye | null): Findings {
  // Prefers the eye that the model sees, since this field may be the one that is labelled with the wrong eye.
  const side = (showsRetina(findings) ? findings.eye : null) ?? eye;
  return ofEye.some((other) => showsMacula(other, side)) ? givenMacula(findings) : findings;
}

/** Applies `amongPartners` to each field of a visit. A field whose eye is unknown has no partner. */
export function withPartners<Field extends { eye: Eye | null; prediction: { findings: Findings } | null }>(
  fields: readonly Field[],
): Field[] {
  return fields.map((field) => {
    const { eye, prediction } = field;
    if (!eye || !prediction) return field;
    const ofEye = fields.flatMap((other) =>
      other.eye === eye && other.prediction ? [other.prediction.findings] : [],
    );
    return {
      ...field,
      prediction: { ...prediction, findings: amongPartners(prediction.findings, ofEye, eye) },
    };
  });
}
