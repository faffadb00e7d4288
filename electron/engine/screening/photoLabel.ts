import type { Database } from 'better-sqlite3';
import { finalRead, type StandingRead } from '../../../shared/reads.ts';
import { DISEASE_KEYS, gradeEye } from '../../../shared/screening/eye.ts';
import { readsOf } from '../project/reads.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';
import { factsOf } from '../project/facts.ts';

export interface DiseaseLabel extends Pick<StandingRead, 'stage' | 'modelVisible'> {
  /** For each of DISEASE_KEYS; null where nobody has said. */
  present: (boolean | null)[];
}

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

/** What a table said of the photo's other diseases, else what was ticked for its eye in a signed visit. */
export function diseaseLabel(db: Database, photoId: number): DiseaseLabel | null {
  const facts = factsOf(db, photoId);
  const stated = DISEASE_KEYS.map((disease) => facts[disease] ?? null);
  if (stated.some((holds) => holds !== null))
    return { present: stated, stage: 'imported', modelVisible: false };
  const { fields, standing } = getVisit(db, visitIdOf(db, photoId));
  const eye = fields.find(({ id }) => id === photoId)?.statedEye;
  if (!standing.final || !eye) return null;
  const { stage, read, modelVisible } = standing.final;
  const { view, diseases } = read.eyes[eye];
  // In an eye that could not be seen, no tick is not a no.
  const present = DISEASE_KEYS.map(
    (disease) => diseases.includes(disease) || (view === 'gradable' ? false : null),
  );
  return present.some((holds) => holds !== null) ? { present, stage, modelVisible } : null;
}
