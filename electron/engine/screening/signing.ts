import type { Database } from 'better-sqlite3';
import { showsRetina } from '../../../shared/findings.ts';
import { samePerson } from '../../../shared/people.ts';
import { EYES } from '../../../shared/screening/eye.ts';
import { isAbnormal, outcomeOf, type VisitRead } from '../../../shared/screening/outcome.ts';
import { signedPhotos } from '../../../shared/screening/signedPhotos.ts';
import { EYE_NAMES } from '../../../shared/screening/wording.ts';
import { fieldsIn, fieldsKey, stageFor, type Signature } from '../../../shared/screening/workflow.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import { policyOf, type Policy } from '../project/policy.ts';
import { addSignature, retract } from '../project/signatures.ts';
import { addSignedPhoto } from '../project/signedPhotos.ts';
import { dropUnsignedAmendments, keepUnsignedRead } from '../project/unsignedReads.ts';
import { getVisit, hasPhoto, lastSigned, visitIdOf, type Visit } from '../project/visits.ts';
import { referralOf } from './referrals.ts';
import { setEye } from '../project/placements.ts';

/** The prefix of `versionOf`. It changes only with the visit's reads. */
export const readsVersion = ({ signatures, standing }: Visit): string =>
  JSON.stringify([standing.status, signatures.map(({ takenBack }) => takenBack)]);

/** Changes whenever the visit does in a way that its reader must know of. */
export const versionOf = (visit: Visit): string =>
  readsVersion(visit) + JSON.stringify([visit.patientId, fieldsKey(visit.fields)]);

/** Under grade-then-reveal, the model's answer is shown once the grader has given theirs. */
export function maySeeModel(visit: Visit, policy: Policy, grader: string | null): boolean {
  return (
    !policy.gradeThenReveal || visit.signatures.some((signature) => samePerson(signature.grader, grader))
  );
}

/** Like `maySeeModel`, but also true if the grader has signed one of the photos in another visit. */
export function hasSeenModel(visit: Visit, policy: Policy, grader: string): boolean {
  return (
    maySeeModel(visit, policy, grader) ||
    visit.fields.some(({ signed }) => signed.some((each) => samePerson(each.grader, grader)))
  );
}

/** Only a visit's last signature can be withdrawn, since later signatures depend on earlier ones. */
export function retractable({ signatures }: Visit, grader: string | null): Signature | undefined {
  const last = signatures.findLast(({ takenBack }) => !takenBack);
  return last && samePerson(last.grader, grader) ? last : undefined;
}

function checkAgainstPhotos({ fields }: Visit, read: VisitRead): void {
  if (
    fields.some(({ eye, prediction }) => eye === null && (!prediction || showsRetina(prediction.findings)))
  ) {
    throw new Problem('Say which eye each photo shows before you sign.');
  }
  for (const eye of EYES) {
    const photographed = fields.some((field) => field.eye === eye);
    if (photographed === (read.eyes[eye].view === 'missing')) {
      throw new Problem(
        `${EYE_NAMES[eye]}: ${photographed ? 'it has photos, so grade it or call it ungradable' : 'it has no photo to grade'}.`,
      );
    }
  }
}

export function sign(db: Database, visitId: number, version: string, read: VisitRead, grader: string): void {
  db.transaction(() => {
    const visit = getVisit(db, visitId);
    const policy = policyOf(db);
    if (versionOf(visit) !== version)
      throw new Problem('This visit changed while you were reading it. Look again, then sign.');
    const stage = stageFor(visit.standing, grader);
    if (visit.fields.length === 0) throw new Problem('This visit has no photos any more.');
    if (stage === null) throw new Problem('You read this visit, so a third grader must arbitrate.');
    checkAgainstPhotos(visit, read);
    // Clearing an existing referral needs a second read, and moving a photo must not bypass one that is due.
    const checked =
      isAbnormal(read) ||
      visit.lot < policy.normalsPercent ||
      referralOf(visit, policy.outcomes) !== null ||
      visit.fields.some((field) => lastSigned(field)?.finalId === null) ||
      visit.signatures.some((s) => s.needsSecond && !s.takenBack);
    const model = visit.fields.find(({ prediction }) => prediction)?.prediction?.model ?? null;
    // Signing confirms the eyes that were only suggested.
    for (const field of visit.fields) setEye(db, field.id, field.eye);
    const signature = addSignature(db, visitId, {
      grader,
      stage,
      read,
      outcome: outcomeOf(read, policy.outcomes),
      needsSecond: stage === 'first' && policy.secondRead && checked,
      fields: fieldsKey(visit.fields),
      model,
      modelVisible: model !== null && hasSeenModel(visit, policy, grader),
    });
    for (const row of signedPhotos(signature, [...visit.signatures, signature])) {
      const predictionId = visit.fields.find(({ id }) => id === row.photoId)?.prediction?.id ?? null;
      addSignedPhoto(db, { ...row, predictionId });
    }
    keepUnsignedRead(db, visit, grader, null);
    dropUnsignedAmendments(db, visitId);
    const amends = stage === 'first' && visit.standing.round.length > 0;
    audit(
      db,
      grader,
      { code: amends ? 'amendment' : stage === 'arbitration' ? stage : `${stage}Read` },
      visitId,
    );
  })();
}

/** Returns the visits that this changes. */
export function takeBack(db: Database, visitId: number, grader: string): number[] {
  const signature = retractable(getVisit(db, visitId), grader);
  if (!signature)
    throw new Problem('Only the last signature of a visit can be taken back, and only by its author.');
  db.transaction(() => {
    retract(db, signature.id);
    dropUnsignedAmendments(db, visitId);
    audit(db, grader, { code: 'signatureTakenBack' }, visitId);
  })();
  const holding = fieldsIn(signature.fields).flatMap(({ id }) => (hasPhoto(db, id) ? visitIdOf(db, id) : []));
  return [...new Set([visitId, ...holding])];
}
