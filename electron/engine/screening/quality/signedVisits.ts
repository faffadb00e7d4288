// The little that Quality needs of each signed visit.
import type { Database } from 'better-sqlite3';
import type { Grade } from '../../../../shared/grading.ts';
import { samePerson } from '../../../../shared/people.ts';
import type { Verdict } from '../../../../shared/reads.ts';
import { EYES, gradeEye } from '../../../../shared/screening/eye.ts';
import { modelOpinion } from '../../../../shared/screening/fields.ts';
import { findingsMet, isRoutine } from '../../../../shared/screening/outcome.ts';
import type { Signature } from '../../../../shared/screening/workflow.ts';
import { originsOf } from '../../project/photoOrigins.ts';
import { predictionById } from '../../project/predictions.ts';
import type { Field, Visit } from '../../project/visits.ts';
import type { Filed } from './figures.ts';

export interface GradedRead {
  visitId: number;
  grader: string;
  /** Whether its grades call for more than routine recall. */
  refers: boolean;
  /** Whether the final grades do. Null where nobody else read the visit, so that there is nothing to check the read against. */
  finalRefers: boolean | null;
  /** From when the visit was ready for this read. */
  hours: number;
  /** For each eye. Null for an arbitration, which is no independent opinion. */
  eyes: { grade: Grade | null; model: Grade | null }[] | null;
  modelVisible: boolean;
}

export interface SignedVisit extends Filed {
  visitId: number;
  referred: boolean;
  /** Of each photographed eye that has one. */
  verdicts: Verdict[];
  reads: GradedRead[];
}

/** The model's grade at the time of signing. Agreement is not measured against models that were adopted later. */
function modelGradeAt(db: Database, { id }: Signature, fields: readonly Field[]): Grade | null {
  return modelOpinion(
    fields.map(({ statedEye, signed }) => {
      const predictionId = signed.find(({ signatureId }) => signatureId === id)?.predictionId;
      return { eye: statedEye, prediction: predictionId ? predictionById(db, predictionId) : null };
    }),
  ).grade;
}

/** By the grades, and not by the outcome, which an arbitrator may have overridden for other reasons. */
const refers = ({ read, protocol }: Signature): boolean =>
  !isRoutine({ finding: findingsMet(read, protocol)[0] });

/**
 * Each person's first read of these photos, from every round, so that a miss is not wiped out by the amendment
 * that corrects it. A signature that was taken back is a slip of the hand, and does not count.
 */
function firstReads({ signatures }: Visit, final: Signature): Signature[] {
  const kept = signatures.filter(({ takenBack, fields }) => !takenBack && fields === final.fields);
  return kept.filter((each, i) => kept.findIndex(({ grader }) => samePerson(grader, each.grader)) === i);
}

export function signedVisitOf(db: Database, visit: Visit): SignedVisit | null {
  const {
    id: visitId,
    date,
    fields,
    standing: { final },
  } = visit;
  if (!final) return null;
  const origins = originsOf(db, visitId);
  const signatures = firstReads(visit, final);
  const importedAt =
    origins
      .map((origin) => origin.importedAt)
      .sort()
      .at(-1) ?? final.madeAt;
  const reads = signatures.map((signature, i): GradedRead => {
    const independent = signature.stage !== 'arbitration';
    const checked = independent && signatures.some((other) => other !== signature && other.override === null);
    return {
      visitId,
      grader: signature.grader,
      refers: refers(signature),
      finalRefers: checked ? refers(final) : null,
      hours:
        Math.max(
          0,
          Date.parse(signature.madeAt) - Date.parse(i > 0 ? signatures[i - 1].madeAt : importedAt),
        ) / 3_600_000,
      eyes: independent
        ? EYES.map((eye) => ({
            grade: gradeEye(signature.read.eyes[eye]).grade,
            model: modelGradeAt(
              db,
              signature,
              fields.filter(({ statedEye }) => statedEye === eye),
            ),
          }))
        : null,
      modelVisible: signature.modelVisible,
    };
  });
  return {
    visitId,
    date,
    cameras: origins.map(({ camera }) => camera),
    graders: signatures.map(({ grader }) => grader),
    referred: !isRoutine(final.outcome),
    verdicts: EYES.map((eye) => final.read.eyes[eye]).flatMap(
      (eye) => gradeEye(eye).grade ?? (eye.view === 'ungradable' ? 'ungradable' : []),
    ),
    reads,
  };
}
