import type { Database } from 'better-sqlite3';
import { may, type Person } from '../../../shared/accounts.ts';
import { showsRetina } from '../../../shared/findings.ts';
import { samePerson } from '../../../shared/people.ts';
import { EYES } from '../../../shared/screening/eye.ts';
import {
  isAbnormal,
  outcomeFor,
  outcomeOf,
  type Override,
  type VisitRead,
} from '../../../shared/screening/outcome.ts';
import { findingsOf, PROTOCOLS, type ProtocolName } from '../../../shared/screening/protocols/index.ts';
import { needsFeatures } from '../../../shared/screening/scale.ts';
import { signedPhotos } from '../../../shared/screening/signedPhotos.ts';
import { EYE_NAMES } from '../../../shared/screening/wording.ts';
import {
  fieldsIn,
  fieldsKey,
  mayOverride,
  needsArbitrator,
  protocolFor,
  stageFor,
  type Signature,
} from '../../../shared/screening/workflow.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import { setEye } from '../project/placements.ts';
import { policyOf, type Policy } from '../project/policy.ts';
import { addSignature, retract } from '../project/signatures.ts';
import { addSignedPhoto } from '../project/signedPhotos.ts';
import { dropUnsignedAmendments, keepUnsignedRead } from '../project/unsignedReads.ts';
import { getVisit, hasPhoto, lastSigned, visitIdOf, type Visit } from '../project/visits.ts';
import { hasSeenModel } from './modelVisibility.ts';
import { referralOf } from './referrals.ts';

/** The prefix of `versionOf`. It changes only with the visit's reads. */
export const readsVersion = ({ signatures, standing }: Visit): string =>
  JSON.stringify([standing.status, signatures.map(({ takenBack }) => takenBack)]);

/** Changes whenever the visit or the project's protocol does in a way that its reader must know of. */
export const versionOf = (visit: Visit, { protocol }: Policy): string =>
  readsVersion(visit) + JSON.stringify([visit.patientId, fieldsKey(visit.fields), protocol]);

/** Only a visit's last signature can be withdrawn, since later signatures depend on earlier ones. */
export function retractable({ signatures }: Visit, grader: string | null): Signature | undefined {
  const last = signatures.findLast(({ takenBack }) => !takenBack);
  return last && samePerson(last.grader, grader) ? last : undefined;
}

function checkRead({ fields }: Visit, read: VisitRead, protocol: ProtocolName): void {
  if (fields.length === 0) throw new Problem('This visit has no photos any more.');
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
    if (needsFeatures(read.eyes[eye], protocol))
      throw new Problem(
        `${EYE_NAMES[eye]}: tick the features that you see. ${PROTOCOLS[protocol].name}'s grades come from them.`,
      );
  }
}

function needsSecondRead(visit: Visit, read: VisitRead, policy: Policy): boolean {
  // Clearing an existing referral needs a second read, and moving a photo must not bypass one that is due.
  return (
    policy.secondRead &&
    (isAbnormal(read, policy.protocol) ||
      visit.lot < policy.normalsPercent ||
      referralOf(visit, policy.outcomes) !== null ||
      visit.fields.some((field) => lastSigned(field)?.finalId === null) ||
      visit.signatures.some((s) => s.needsSecond && !s.takenBack))
  );
}

type Entered = Pick<Signature, 'grader' | 'stage' | 'read' | 'protocol' | 'needsSecond'>;

function record(db: Database, visit: Visit, entered: Entered, override: Override | null): void {
  const { grader, read, protocol } = entered;
  const policy = policyOf(db);
  if (override && !findingsOf(protocol).includes(override.finding))
    throw new Problem("That outcome is not one of this visit's protocol.");
  const model = visit.fields.find(({ prediction }) => prediction)?.prediction?.model ?? null;
  const signature = addSignature(db, visit.id, {
    ...entered,
    outcome: override
      ? outcomeFor([override.finding], policy.outcomes)
      : outcomeOf(read, protocol, policy.outcomes),
    override: override?.reason ?? null,
    fields: fieldsKey(visit.fields),
    model,
    modelVisible: model !== null && hasSeenModel(visit, policy, grader),
  });
  for (const row of signedPhotos(signature, [...visit.signatures, signature])) {
    const predictionId = visit.fields.find(({ id }) => id === row.photoId)?.prediction?.id ?? null;
    addSignedPhoto(db, { ...row, predictionId });
  }
  keepUnsignedRead(db, visit, grader, null);
  dropUnsignedAmendments(db, visit.id);
  if (override) audit(db, grader, { code: 'override' }, visit.id);
}

export type Signer = Person & { name: string };

/** The visit as its reader saw it. */
interface Seen {
  visitId: number;
  version: string;
}

function unchanged(db: Database, { visitId, version }: Seen): Visit {
  const visit = getVisit(db, visitId);
  if (versionOf(visit, policyOf(db)) !== version)
    throw new Problem('This visit changed while you were reading it. Look again, then sign.');
  return visit;
}

export function sign(
  db: Database,
  { read, override = null, ...seen }: Seen & { read: VisitRead; override?: Override | null },
  signer: Signer,
): void {
  db.transaction(() => {
    const grader = signer.name;
    const visit = unchanged(db, seen);
    const policy = policyOf(db);
    const stage = stageFor(visit.standing, grader);
    if (stage === null) throw new Problem('You read this visit, so a third grader must arbitrate.');
    if (needsArbitrator(visit.standing) && !may(signer, 'arbitrate'))
      throw new Problem('Only an arbitrator can arbitrate, or amend what was arbitrated.');
    if (override && stage !== 'arbitration')
      throw new Problem('Only an arbitration can override an outcome.');
    const protocol = protocolFor(visit.standing, grader, policy.protocol);
    checkRead(visit, read, protocol);
    const needsSecond = stage === 'first' && needsSecondRead(visit, read, policy);
    // Signing confirms the eyes that were only suggested.
    for (const field of visit.fields) setEye(db, field.id, field.eye);
    const amends = stage === 'first' && visit.standing.round.length > 0;
    audit(
      db,
      grader,
      { code: amends ? 'amendment' : stage === 'arbitration' ? stage : `${stage}Read` },
      visit.id,
    );
    record(db, visit, { grader, stage, read, protocol, needsSecond }, override);
  })();
}

/** Gives a signed visit another outcome, and leaves its grades as they are. */
export function overrideOutcome(
  db: Database,
  { override, ...seen }: Seen & { override: Override },
  grader: string,
): void {
  db.transaction(() => {
    const visit = unchanged(db, seen);
    const { final } = visit.standing;
    if (!final) throw new Problem('This visit has no final read to override.');
    if (!mayOverride(visit.standing, grader))
      throw new Problem('You read this visit, so a third person must override its outcome.');
    // A photo that was signed with no eye stays so, whatever a later model suggests.
    const asSigned = { ...visit, fields: visit.fields.map((field) => ({ ...field, eye: field.statedEye })) };
    const { read, protocol } = final;
    record(db, asSigned, { grader, stage: 'arbitration', read, protocol, needsSecond: false }, override);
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
