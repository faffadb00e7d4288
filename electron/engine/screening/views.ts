// A visit as one grader may see it. What must be withheld is left out here, and so never reaches the page.
import type { Database } from 'better-sqlite3';
import { risk } from '../../../shared/grading.ts';
import { landmarksIn, modelOpinion, type Landmarks } from '../../../shared/screening/fields.ts';
import type { Outcome } from '../../../shared/screening/outcome.ts';
import {
  stageFor,
  visibleTo,
  type Signature,
  type Stage,
  type Standing,
} from '../../../shared/screening/workflow.ts';
import { displayName } from '../formats/capture.ts';
import type { Policy } from '../project/policy.ts';
import { previousVisit, type Field, type Visit } from '../project/visits.ts';
import { maySeeModel, retractable, versionOf } from './signing.ts';

export interface VisitSummary {
  id: number;
  identifier: string | null;
  name: string;
  date: string | null;
  photos: Pick<Field, 'id' | 'name' | 'eye' | 'statedEye' | 'takenAt'>[];
  warnings: string[];
  status: Standing['status'];
  /** Whether it waits for a read that this grader may give. */
  mine: boolean;
  outcome: Outcome | null;
  model: ReturnType<typeof modelOpinion> | null;
}

export function riskOf({ fields }: Visit): number {
  return Math.max(...fields.map(({ prediction }) => risk(prediction?.findings ?? null)));
}

export function warningsOf({ fields }: Visit): string[] {
  return fields.flatMap(({ name, statedEye, suggestedEye, repeated }) => [
    ...(statedEye && suggestedEye && statedEye !== suggestedEye
      ? [`${name} is said to be a ${statedEye} eye, but looks like a ${suggestedEye} one.`]
      : []),
    ...(repeated ? [`The same picture as ${name} is in another visit too.`] : []),
  ]);
}

export function summarise(visit: Visit, policy: Policy, grader: string | null): VisitSummary {
  const { id, patient, date, fields, standing } = visit;
  return {
    id,
    identifier: patient?.identifier ?? null,
    name: displayName(patient?.name ?? null),
    date,
    photos: fields.map(({ id, name, eye, statedEye, takenAt }) => ({ id, name, eye, statedEye, takenAt })),
    warnings: warningsOf(visit),
    status: standing.status,
    mine: stageFor(standing, grader) === standing.status,
    outcome: standing.final?.outcome ?? null,
    model: maySeeModel(visit, policy, grader) ? modelOpinion(fields) : null,
  };
}

export type FieldView = Field & Landmarks;

export interface VisitView extends VisitSummary {
  version: string;
  fields: FieldView[];
  /** What this grader's signature would be; null if they may not sign. */
  stage: Stage | null;
  signatures: Signature[];
  final: Signature | null;
  mayTakeBack: boolean;
  previous: { date: string | null; fields: FieldView[]; final: Signature | null } | null;
}

function fieldViews({ fields }: Visit, withModel: boolean): FieldView[] {
  return fields.map((field) => ({
    ...field,
    ...landmarksIn(field.prediction?.findings ?? null),
    prediction: withModel ? field.prediction : null,
  }));
}

export function viewOf(db: Database, visit: Visit, policy: Policy, grader: string | null): VisitView {
  const earlier = previousVisit(db, visit);
  return {
    ...summarise(visit, policy, grader),
    version: versionOf(visit),
    fields: fieldViews(visit, maySeeModel(visit, policy, grader)),
    stage: stageFor(visit.standing, grader),
    signatures: visibleTo(visit.standing, grader),
    final: visit.standing.final,
    mayTakeBack: retractable(visit, grader) !== undefined,
    previous: earlier && {
      date: earlier.date,
      fields: fieldViews(earlier, false),
      final: earlier.standing.final,
    },
  };
}
