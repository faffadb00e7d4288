import type { Database } from 'better-sqlite3';
import { finalRead, type StandingRead } from '../../../shared/reads.ts';
import { gradeEye } from '../../../shared/screening/eye.ts';
import { readsOf } from '../project/reads.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';

/** People's final grade of a photo: an imported one, else its eye's in a signed visit, else its own. Never a model's. */
export function photoLabel(db: Database, photoId: number): StandingRead | null {
  const own = finalRead(readsOf(db, photoId));
  const { fields, standing } = getVisit(db, visitIdOf(db, photoId));
  const eye = fields.find(({ id }) => id === photoId)?.statedEye;
  if (own?.stage === 'imported' || !standing.final || !eye) return own;
  const { grader, stage, read, modelVisible, madeAt } = standing.final;
  const { grade, edemaRisk } = gradeEye(read.eyes[eye]);
  return { grader, stage, verdict: grade ?? 'ungradable', edemaRisk, modelVisible, madeAt };
}
