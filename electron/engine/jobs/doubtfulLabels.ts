// "Check these": labels that conflict with a copy's, or with what the current models are sure of.
import type { Database } from 'better-sqlite3';
import type { Contradiction } from '../../../shared/contradictions.ts';
import { isReferable } from '../../../shared/grading.ts';
import { judge } from '../analysis/judge.ts';
import type { SeenRetina } from '../analysis/observe.ts';
import { gradeContradictions } from '../learning/contradictions.ts';
import type { GradeLabel } from '../learning/gradeScores.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { observationOf } from '../project/observations.ts';
import { allPhotos, copyPairs, type PhotoRecord } from '../project/photos.ts';
import { gradeToLearn } from '../screening/trainingLabels.ts';
import { setImmediate } from 'node:timers/promises';

const CONFIDENT = 0.9;

type Named = Pick<PhotoRecord, 'id' | 'name'>;

export interface DoubtfulLabels {
  /** `against` is what the label conflicts with. */
  checkThese: (Named & { against: 'copy' | 'model'; why: string })[];
  contradictions: Contradiction[];
  notAnalysed: number;
}

const inWords = ({ grade, edemaRisk }: GradeLabel): string =>
  `grade ${grade}${edemaRisk === null ? '' : `, edema risk ${edemaRisk}`}`;

function differ(a: GradeLabel, b: GradeLabel): boolean {
  return a.grade !== b.grade || (a.edemaRisk !== null && b.edemaRisk !== null && a.edemaRisk !== b.edemaRisk);
}

/** The model's chance that the label is on the wrong side of referral, or two grades out. */
function doubtOf(
  label: GradeLabel,
  seen: SeenRetina,
  { heads }: ModelSet,
): { doubt: number; grade: number } | null {
  const findings = judge(seen, heads);
  if (findings.status !== 'graded') return null;
  const { probabilities, referableProbability, grade } = findings;
  const far = probabilities.reduce(
    (total, chance, each) => total + (Math.abs(each - label.grade) >= 2 ? chance : 0),
    0,
  );
  return {
    grade,
    doubt: Math.max(far, isReferable(label) ? 1 - referableProbability : referableProbability),
  };
}

export async function doubtfulLabels(db: Database, models: ModelSet): Promise<DoubtfulLabels> {
  const photos = [];
  for (const [i, photo] of allPhotos(db).entries()) {
    // A large project takes many seconds, in which the API must go on answering.
    if (i % 50 === 49) await setImmediate();
    const observation = observationOf(db, photo.id, models.networks)?.observation;
    const seen = observation && 'features' in observation ? observation : null;
    photos.push({
      ...photo,
      seen,
      analysed: observation !== undefined,
      label: gradeToLearn(db, photo).label?.truth,
    });
  }
  const byId = new Map(photos.map((photo) => [photo.id, photo]));
  const labelled = photos.flatMap(({ label, ...photo }) => (label ? [{ ...photo, label }] : []));

  const conflicts = copyPairs(db).flatMap((pair) => {
    const [a, b] = pair.map((id) => byId.get(id));
    if (!a?.label || !b?.label || !differ(a.label, b.label)) return [];
    return [
      {
        id: a.id,
        name: a.name,
        against: 'copy' as const,
        why: `It has ${inWords(a.label)}, but the same picture as ${b.name} has ${inWords(b.label)}.`,
      },
    ];
  });
  const disputed = labelled
    .flatMap(({ id, name, label, seen }) => {
      const model = seen && doubtOf(label, seen, models);
      return model && model.doubt >= CONFIDENT ? [{ id, name, label, ...model }] : [];
    })
    .sort((a, b) => b.doubt - a.doubt)
    .map(({ id, name, label, grade }) => ({
      id,
      name,
      against: 'model' as const,
      why: `It has ${inWords(label)}, but the model is confident of about grade ${grade}.`,
    }));
  return {
    checkThese: [...conflicts, ...disputed],
    contradictions: gradeContradictions(
      models.heads.grade,
      labelled.flatMap(({ label, seen }) => (seen ? [{ truth: label, features: seen.features }] : [])),
    ),
    notAnalysed: photos.filter(({ analysed }) => !analysed).length,
  };
}
