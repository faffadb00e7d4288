// Which of the other diseases a photo is held to show: from a table, or from its signed visit.
import type { Facts } from '../columns.ts';
import { IMPORTED } from '../people.ts';
import type { Read } from '../reads.ts';
import { DISEASE_KEYS } from '../screening/eye.ts';
import { decide, type Decision, type Opinion } from './decide.ts';
import { pendingIn, type InVisit } from './grades.ts';

export interface DiseaseOpinion extends Opinion, Pick<Read, 'stage' | 'modelVisible'> {
  /** For each of DISEASE_KEYS; null where its author has not said. */
  present: (boolean | null)[];
}

const same = (a: DiseaseOpinion, b: DiseaseOpinion): boolean =>
  a.present.every((holds, i) => holds === null || b.present[i] === null || holds === b.present[i]);

/** `importedAt` is when a table last said something new about these diseases. */
export function diseaseDecision(facts: Facts, importedAt: string, visit: InVisit): Decision<DiseaseOpinion> {
  const { final } = visit.standing;
  const { eye } = visit;
  const plain = { approved: true, basis: null };
  const opinions: DiseaseOpinion[] = [
    {
      ...plain,
      id: 'import',
      author: IMPORTED,
      kind: 'import',
      stage: 'imported',
      madeAt: importedAt,
      modelVisible: false,
      present: DISEASE_KEYS.map((disease) => facts[disease] ?? null),
    },
  ];
  if (final && eye) {
    const { grader, stage, madeAt, modelVisible } = final;
    const { view, diseases } = final.read.eyes[eye];
    // For an eye that is not gradable, an unticked disease means unknown, not absent.
    const present = DISEASE_KEYS.map(
      (each) => diseases.includes(each) || (view === 'gradable' ? false : null),
    );
    opinions.push({
      ...plain,
      id: 'signed',
      author: grader,
      kind: 'person',
      stage,
      madeAt,
      modelVisible,
      present,
    });
  }
  const given = opinions.filter(({ present }) => present.some((holds) => holds !== null));
  const decision = pendingIn<DiseaseOpinion>(visit, given) ?? decide(given, same);
  const { inForce, agreeing } = decision;
  if (!inForce) return decision;
  const present = inForce.present.map(
    (holds, i) => holds ?? agreeing.find((each) => each.present[i] !== null)?.present[i] ?? null,
  );
  return { ...decision, inForce: { ...inForce, present } };
}
