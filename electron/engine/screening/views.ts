// A visit as one grader may see it. What must be withheld is left out here, and so never reaches the page.
import type { Database } from 'better-sqlite3';
import { may, type Person } from '../../../shared/accounts.ts';
import { risk } from '../../../shared/grading.ts';
import { byKey } from '../../../shared/layers.ts';
import { samePerson } from '../../../shared/people.ts';
import { landmarksIn, modelOpinion, withMarked, type Landmarks } from '../../../shared/screening/fields.ts';
import { showsMacula } from '../../../shared/screening/macula.ts';
import type { Outcome } from '../../../shared/screening/outcome.ts';
import type { ProtocolName } from '../../../shared/screening/protocols/index.ts';
import type { UnsignedRead } from '../../../shared/screening/unsigned.ts';
import { whyImpossible } from '../../../shared/screening/visitDate.ts';
import { wrongSide } from '../../../shared/screening/wording.ts';
import {
  mayOverride,
  needsArbitrator,
  protocolFor,
  stageFor,
  visibleTo,
  type Signature,
  type Stage,
  type Standing,
} from '../../../shared/screening/workflow.ts';
import { displayName } from '../formats/capture.ts';
import { finalLandmark, LANDMARKS, landmarksOf } from '../project/landmarks.ts';
import type { Policy } from '../project/policy.ts';
import { unsignedRead } from '../project/unsignedReads.ts';
import { previousVisit, type Field, type Visit } from '../project/visits.ts';
import { maySeeModel } from './modelVisibility.ts';
import { needsAmending, referralOf } from './referrals.ts';
import { retractable, versionOf } from './signing.ts';

export interface VisitSummary {
  id: number;
  identifier: string | null;
  name: string;
  birthDate: string | null;
  date: string | null;
  photos: Pick<Field, 'id' | 'name' | 'eye' | 'statedEye' | 'takenAt'>[];
  warnings: string[];
  status: Standing['status'];
  /** Whether the visit waits for a read that this grader may give. */
  mine: boolean;
  /** Who else has it open, and so has it reserved. */
  takenBy: string | null;
  outcome: Outcome | null;
  /** The referral that applies until the visit has a final read again. Hidden from a blind second reader. */
  provisional: (Outcome & { cause: string }) | null;
  model: ReturnType<typeof modelOpinion> | null;
}

export function riskOf({ fields }: Visit): number {
  return Math.max(...fields.map(({ prediction }) => risk(prediction?.findings ?? null)));
}

export function warningsOf(visit: Visit): string[] {
  const impossible = whyImpossible(visit.date, visit.patient?.birthDate ?? null);
  const ofPhotos = visit.fields.flatMap(({ name, statedEye, suggestedEye, repeated }) => [
    ...wrongSide(name, statedEye, suggestedEye),
    ...(repeated ? [`The same picture as ${name} is in another visit too.`] : []),
  ]);
  return [
    ...(needsAmending(visit)
      ? ['This visit was signed as routine, but laser scars now call for a referral. Amend it.']
      : []),
    ...(impossible ? [`${impossible} Correct it under Intake.`] : []),
    ...ofPhotos,
  ];
}

/** What this person's signature would be; null if they may not sign. `reader` holds the visit's reservation. */
function stageOpenTo({ standing }: Visit, person: Person, reader: string | null): Stage | null {
  const stage = stageFor(standing, person.name);
  if (needsArbitrator(standing) && !may(person, 'arbitrate')) return null;
  return stage === standing.status && reader !== null && !samePerson(reader, person.name) ? null : stage;
}

export function summarise(
  visit: Visit,
  policy: Policy,
  person: Person,
  reader: string | null = null,
): VisitSummary {
  const grader = person.name;
  const { id, patient, date, fields, standing } = visit;
  const referral = stageFor(standing, grader) === 'second' ? null : referralOf(visit, policy.outcomes);
  return {
    id,
    identifier: patient?.identifier ?? null,
    name: displayName(patient?.name ?? null),
    birthDate: patient?.birthDate ?? null,
    date,
    photos: fields.map(({ id, name, eye, statedEye, takenAt }) => ({ id, name, eye, statedEye, takenAt })),
    warnings: warningsOf(visit),
    status: standing.status,
    mine: stageOpenTo(visit, person, reader) === standing.status,
    takenBy: reader === null || samePerson(reader, grader) ? null : reader,
    outcome: standing.final?.outcome ?? null,
    provisional: referral?.provisional ? { ...referral.outcome, cause: referral.cause } : null,
    model: maySeeModel(visit, policy, grader) ? modelOpinion(fields) : null,
  };
}

export type FieldView = Omit<Field, 'signed'> &
  Landmarks & {
    showsMacula: boolean;
    /** The landmarks that this grader has moved. */
    moved: (keyof Landmarks)[];
  };

export interface VisitView extends VisitSummary {
  version: string;
  fields: FieldView[];
  /** What this grader's signature would be; null if they may not sign. */
  stage: Stage | null;
  /** The protocol that their signature would be under. */
  protocol: ProtocolName;
  mayOverride: boolean;
  signatures: Signature[];
  final: Signature | null;
  mayTakeBack: boolean;
  /** What this grader has entered and not signed. */
  unsigned: UnsignedRead | null;
  previous: { date: string | null; fields: FieldView[]; final: Signature | null } | null;
}

function fieldViews(db: Database, { fields }: Visit, withModel: boolean, grader: string | null): FieldView[] {
  return fields.map(({ signed: _, ...field }) => {
    // Only the grader's own marks, so that two reads stay independent.
    const own = landmarksOf(db, field.id).filter(({ author }) => samePerson(author, grader));
    const marked = byKey(LANDMARKS, (kind) => finalLandmark(own, kind));
    return {
      ...field,
      ...withMarked(landmarksIn(field.prediction?.findings ?? null), marked),
      moved: LANDMARKS.filter((kind) => marked[kind]),
      showsMacula: showsMacula(field.prediction?.findings, field.eye),
      prediction: withModel ? field.prediction : null,
    };
  });
}

export function viewOf(
  db: Database,
  visit: Visit,
  policy: Policy,
  person: Person,
  reader: string | null = null,
): VisitView {
  const grader = person.name;
  const earlier = previousVisit(db, visit);
  return {
    ...summarise(visit, policy, person, reader),
    version: versionOf(visit, policy),
    fields: fieldViews(db, visit, maySeeModel(visit, policy, grader), grader),
    stage: stageOpenTo(visit, person, reader),
    protocol: protocolFor(visit.standing, grader, policy.protocol),
    mayOverride: may(person, 'arbitrate') && mayOverride(visit.standing, grader),
    signatures: visibleTo(visit.standing, grader),
    final: visit.standing.final,
    mayTakeBack: retractable(visit, grader) !== undefined,
    unsigned: grader === null ? null : unsignedRead(db, visit, grader),
    previous: earlier && {
      date: earlier.date,
      fields: fieldViews(db, earlier, false, grader),
      final: earlier.standing.final,
    },
  };
}
