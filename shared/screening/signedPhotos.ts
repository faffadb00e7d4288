// What each signature said of each photo. It stays with the photo, whichever visit or patient the photo moves to.
import { FINDING_KEYS, findingsInEye, findingsMet, type Finding } from './outcome.ts';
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
  const { read, outcome } = final ?? signature;
  const photos = fieldsIn(fields).map(({ id: photoId, eye }) => ({
    photoId,
    met: eye ? findingsInEye(read.eyes[eye]) : [],
  }));
  const missingEye =
    findingsMet(read).includes('unseen') && !photos.some(({ met }) => met.includes('unseen'));
  return photos.map(({ photoId, met }) => {
    // A recall for an eye that has no photo is recorded on all of the visit's photos.
    if (missingEye) met.push('unseen');
    // A referral for another cause applies to the visit, not to one eye, so it is recorded on every photo.
    if (read.otherReferral.trim() !== '') met.push('moderate');
    const signedFor = outcome.met.filter((finding) => met.includes(finding));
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
      each.finalId === null ? { ...each, met: each.met.filter((met) => met === 'severe') } : each,
    )
    .filter(({ met }) => met.length > 0);
}

export const findingsIn = (warnings: readonly SignedPhoto[]): Finding[] =>
  FINDING_KEYS.filter((finding) => warnings.some(({ met }) => met.includes(finding)));
