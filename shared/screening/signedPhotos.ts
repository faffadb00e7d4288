// What each signature said of each photo. It stays with the photo, whichever visit or patient the photo moves to.
import { findingsFor, isRoutine, signsIn, signsOfVisit } from './outcome.ts';
import { FINDING_KEYS, pathwayOf, type Finding } from './protocols/index.ts';
import { fieldsIn, standingOf, type Signature } from './workflow.ts';

export interface SignedPhoto {
  photoId: number;
  signatureId: number;
  grader: string;
  madeAt: string;
  /** The signature that was final once this one was made; null if the visit still waited for another. */
  finalId: number | null;
  /** The rows of the outcome table that the photo's eye met. */
  met: Finding[];
  takenBack: boolean;
}

/** `signatures` are all of the visit's, oldest first, with this one among them. */
export function signedPhotos(signature: Signature, signatures: readonly Signature[]): SignedPhoto[] {
  const { id, stage, grader, madeAt, fields, takenBack } = signature;
  const earlier = signatures.filter((each) => each.id < id);
  // A second read that went to arbitration was not final, even if the reads agree under today's grading rules.
  const arbitrated = stage === 'second' && signatures.find((each) => each.id > id)?.stage === 'arbitration';
  const final = arbitrated
    ? null
    : standingOf([...earlier, { ...signature, takenBack: false }], fields).final;
  const { read, outcome, protocol, override } = final ?? signature;
  return fieldsIn(fields).map(({ id: photoId, eye }) => {
    // Another cause, a missing eye and an override apply to the visit, so they are recorded on every photo.
    const signs = [...(eye ? signsIn(read.eyes[eye]) : []), ...signsOfVisit(read)];
    const met = override === null ? findingsFor(signs, protocol) : outcome.met;
    const signedFor = outcome.met.filter((finding) => met.includes(finding) && !isRoutine({ finding }));
    return {
      photoId,
      signatureId: id,
      grader,
      madeAt,
      finalId: final?.id ?? null,
      met: signedFor,
      takenBack,
    };
  });
}

/**
 * The reads of one photo that still call for a referral while its visit has no final read: the last final one, and
 * any urgent one since. Less urgent reads that were never final stay hidden, for the sake of the blind second read.
 */
export function warningsOn<T extends SignedPhoto>(history: readonly T[]): T[] {
  const kept = history.filter(({ takenBack }) => !takenBack);
  const lastFinal = kept.findLastIndex(({ finalId }) => finalId !== null);
  return kept
    .slice(Math.max(0, lastFinal))
    .map((each) =>
      each.finalId === null ? { ...each, met: each.met.filter((met) => pathwayOf(met) === 'urgent') } : each,
    )
    .filter(({ met }) => met.length > 0);
}

export const findingsIn = (warnings: readonly SignedPhoto[]): Finding[] =>
  FINDING_KEYS.filter((finding) => warnings.some(({ met }) => met.includes(finding)));
