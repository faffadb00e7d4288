// Gathers people's labels of a photo, for the rules in shared/decisions. Predictions are never included.
import type { Database } from 'better-sqlite3';
import type { Decision } from '../../../shared/decisions/decide.ts';
import { diseaseDecision, type DiseaseOpinion } from '../../../shared/decisions/diseases.ts';
import { gradeDecision, type GradeOpinion, type InVisit } from '../../../shared/decisions/grades.ts';
import { diseasesImportedAt, factsOf } from '../project/facts.ts';
import { readsOf } from '../project/reads.ts';
import { getVisit, lastSigned, visitIdOf, type Visit } from '../project/visits.ts';

export function inVisit({ fields, standing }: Visit, photoId: number): InVisit {
  const field = fields.find(({ id }) => id === photoId);
  return { standing, eye: field?.statedEye ?? null, lastSigned: (field && lastSigned(field)) ?? null };
}

export function decidedGrade(
  db: Database,
  photoId: number,
  visit = getVisit(db, visitIdOf(db, photoId)),
): Decision<GradeOpinion> {
  return gradeDecision(readsOf(db, photoId), inVisit(visit, photoId));
}

export function decidedDiseases(db: Database, photoId: number): Decision<DiseaseOpinion> {
  const visit = inVisit(getVisit(db, visitIdOf(db, photoId)), photoId);
  return diseaseDecision(factsOf(db, photoId), diseasesImportedAt(db, photoId), visit);
}
