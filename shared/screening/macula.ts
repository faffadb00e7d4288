// An eye is cleared only if one of its fields shows the macula. The others are then graded on what they do show.
import { showsRetina, type Findings } from '../findings.ts';

export const showsMacula = (findings: Findings | undefined): boolean =>
  findings !== undefined && showsRetina(findings) && !(findings.maculaUnseen ?? findings.fovea === null);

/** A field's findings, given that its eye's macula has been seen. */
export function givenMacula(findings: Findings): Findings {
  if (findings.status !== 'ungradable') return findings;
  const { withPartner, reason: _, ...retina } = findings;
  return withPartner ? { ...retina, ...withPartner, status: 'graded' } : findings;
}

/** `ofEye` are the findings of that eye's fields at one visit. */
export const amongPartners = (findings: Findings, ofEye: readonly Findings[]): Findings =>
  ofEye.some((other) => other.status === 'graded' && showsMacula(other)) ? givenMacula(findings) : findings;

/** The same for each field of a visit. A field whose eye is unknown has no partner. */
export function withPartners<Field extends { eye: string | null; prediction: { findings: Findings } | null }>(
  fields: readonly Field[],
): Field[] {
  return fields.map((field) => {
    const { eye, prediction } = field;
    if (!eye || !prediction) return field;
    const ofEye = fields.flatMap((other) =>
      other.eye === eye && other.prediction ? [other.prediction.findings] : [],
    );
    return { ...field, prediction: { ...prediction, findings: amongPartners(prediction.findings, ofEye) } };
  });
}
