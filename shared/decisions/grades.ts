// Which grade is in force on a photo: from a table, from the Photos screen, or from its signed visit.
import { IMPORTED, samePerson } from '../people.ts';
import { standingReads, type Read, type StandingRead } from '../reads.ts';
import { gradeEye, type Eye } from '../screening/eye.ts';
import type { Standing } from '../screening/workflow.ts';
import {
  alsoPassingOver,
  because,
  decide,
  undecided,
  type Decision,
  type Opinion,
  type PassedOver,
} from './decide.ts';

export interface GradeOpinion extends Opinion, Pick<StandingRead, 'stage' | 'verdict' | 'edemaRisk'> {
  modelVisible: boolean;
  /** True if this grade comes from the final read of the photo's visit. */
  signed: boolean;
}

/** What the photo's visit says about it. */
export interface InVisit {
  standing: Standing;
  eye: Eye | null;
  /** The last signature that covered the photo. If this is set but the visit is unread, its photos have changed since. */
  lastSigned: { grader: string; madeAt: string } | null;
}

const KINDS = { first: 'person', second: 'person', imported: 'import', arbitration: 'ruling' } as const;

function opinionOf({ grader, ...read }: StandingRead, signed: boolean): GradeOpinion {
  const kind = signed ? 'person' : KINDS[read.stage];
  const id = [signed ? 'signed' : kind, grader, read.verdict, read.edemaRisk].join(' ');
  return { ...read, id, author: grader, kind, approved: true, signed };
}

/** An edema risk that one of them left open is no disagreement. */
export function sameGrade(
  a: Pick<GradeOpinion, 'verdict' | 'edemaRisk'>,
  b: Pick<GradeOpinion, 'verdict' | 'edemaRisk'>,
): boolean {
  return (
    a.verdict === b.verdict && (a.edemaRisk === null || b.edemaRisk === null || a.edemaRisk === b.edemaRisk)
  );
}

/** The grades that currently apply to the photo, and those that a signature has set aside. */
export function gradeOpinions(
  reads: readonly Read[],
  { standing: { final, round }, eye }: InVisit,
): { opinions: GradeOpinion[]; setAside: PassedOver[] } {
  const own = standingReads(reads).map((read) => opinionOf(read, false));
  if (!final || !eye) return { opinions: own, setAside: [] };
  const { grader, stage, read, modelVisible, madeAt } = final;
  const { grade, edemaRisk } = gradeEye(read.eyes[eye]);
  // Laser scars hide how far the disease once went, so such an eye has no grade on this scale.
  if (grade === null && read.eyes[eye].view === 'gradable')
    return { opinions: own, setAside: [{ author: grader, reason: 'treated' }] };
  const signed = opinionOf(
    { grader, stage, verdict: grade ?? 'ungradable', edemaRisk, modelVisible, madeAt, basis: null },
    true,
  );
  const signedSince = (each: GradeOpinion): boolean =>
    round.some((signature) => samePerson(signature.grader, each.author) && signature.madeAt >= each.madeAt);
  const replaced = own.filter((each) => signedSince(each) && !sameGrade(each, signed));
  return {
    opinions: [...own.filter((each) => !replaced.includes(each)), signed],
    setAside: because('replacedBySignature', replaced),
  };
}

/** The decision while the visit has been read but has no final read; otherwise null. It reveals none of the findings. */
export function pendingIn<T>(
  { standing: { status, round }, lastSigned }: InVisit,
  own: readonly Opinion[],
): Decision<T> | null {
  const authors = [...own, ...round.map(({ grader }) => ({ author: grader }))];
  if (status === 'second') return undecided('inProgress', because('awaitsSecondRead', authors));
  if (status === 'arbitration') return undecided('disputed', because('awaitsArbitration', authors));
  if (status === 'signed' || !lastSigned) return null;
  const gradedSince = own.some(({ author, madeAt }) => author !== IMPORTED && madeAt > lastSigned.madeAt);
  const stale = because('photosChanged', [...own, { author: lastSigned.grader }]);
  return gradedSince ? null : undecided('outOfDate', stale);
}

export function gradeDecision(reads: readonly Read[], visit: InVisit): Decision<GradeOpinion> {
  const { opinions, setAside } = gradeOpinions(reads, visit);
  const pending = pendingIn<GradeOpinion>(visit, opinions);
  if (pending) return pending;
  const { standing, lastSigned } = visit;
  const voided =
    lastSigned && !standing.final ? because('photosChanged', [{ author: lastSigned.grader }]) : [];
  const decision = alsoPassingOver(decide(opinions, sameGrade), [...setAside, ...voided]);
  const { inForce, agreeing } = decision;
  if (!inForce) return decision;
  // Any agreeing opinion can supply a missing edema risk. The grade is independent if any was given without seeing the model.
  const edemaRisk = inForce.edemaRisk ?? agreeing.find((each) => each.edemaRisk !== null)?.edemaRisk ?? null;
  const modelVisible = agreeing.every((each) => each.modelVisible);
  return { ...decision, inForce: { ...inForce, edemaRisk, modelVisible } };
}
