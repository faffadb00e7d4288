// From a visit's signatures to its state: who reads next, what they may see, and which read is final.
import { EYES, gradeEye } from './eye.ts';
import { findingsMet, type Outcome, type VisitRead } from './outcome.ts';

export type Stage = 'first' | 'second' | 'arbitration';

export interface Signature {
  id: number;
  grader: string;
  stage: Stage;
  read: VisitRead;
  /** By the project's table at the time, so that editing the table changes no signed report. */
  outcome: Outcome;
  /** Decided when a first read is signed, for the same reason. */
  needsSecond: boolean;
  /** Which photos stood under which eye. A read holds only for those. */
  fields: string;
  modelVisible: boolean;
  model: string | null;
  madeAt: string;
  takenBack: boolean;
}

export interface Standing {
  /** The stage that the visit waits for, or `signed`. */
  status: Stage | 'signed';
  /** The latest first read, and the reads that followed it. */
  round: Signature[];
  final: Signature | null;
}

export function agree(a: VisitRead, b: VisitRead): boolean {
  const same = (x: number | null, y: number | null): boolean => x === null || y === null || x === y;
  const alike = EYES.every((eye) => {
    const [p, q] = [gradeEye(a.eyes[eye]), gradeEye(b.eyes[eye])];
    const diseases = [a, b].map(({ eyes }) => eyes[eye].diseases.toSorted().join());
    return (
      p.grade === q.grade &&
      same(p.edemaRisk, q.edemaRisk) &&
      same(p.r, q.r) &&
      same(p.m, q.m) &&
      diseases[0] === diseases[1]
    );
  });
  return alike && findingsMet(a).join() === findingsMet(b).join();
}

/** `signatures` are oldest first, and `fields` is the visit as it is now. */
export function standingOf(signatures: readonly Signature[], fields: string): Standing {
  const kept = signatures.filter(({ takenBack }) => !takenBack);
  const round = kept.slice(
    Math.max(
      0,
      kept.findLastIndex(({ stage }) => stage === 'first'),
    ),
  );
  const [first, second, arbitration] = [round.at(0), round.at(1), round.at(2)];
  if (first?.fields !== fields) return { status: 'first', round: [], final: null };
  if (!first.needsSecond) return { status: 'signed', round, final: first };
  if (!second) return { status: 'second', round, final: null };
  if (agree(first.read, second.read)) return { status: 'signed', round, final: first };
  return arbitration
    ? { status: 'signed', round, final: arbitration }
    : { status: 'arbitration', round, final: null };
}

/** What this grader's signature would be. A first read of a visit that has one amends it, and starts a new round. */
export function stageFor({ status, round }: Standing, grader: string | null): Stage | null {
  const involved = round.some((signature) => signature.grader === grader);
  if (status === 'second') return involved ? 'first' : 'second';
  if (status === 'arbitration') return involved ? null : 'arbitration';
  return 'first';
}

/** A second read is blind: until it is signed, the first is shown only to its author. */
export function visibleTo(standing: Standing, grader: string | null): Signature[] {
  return stageFor(standing, grader) === 'second' ? [] : standing.round;
}

/** An urgent read that is not final yet, or that photos added since have reopened. It must not wait unseen. */
export function urgentMeanwhile(
  signatures: readonly Signature[],
  { final, round }: Standing,
): Signature | null {
  if (final) return null;
  const kept = signatures.filter(({ takenBack }) => !takenBack);
  const before = kept.filter((signature) => !round.includes(signature));
  const earlier = standingOf(before, before.at(-1)?.fields ?? '');
  return (
    [...round, ...(earlier.final ? [earlier.final] : earlier.round)].find(({ outcome }) =>
      outcome.met.includes('severe'),
    ) ?? null
  );
}

/** Whether another read was final before this one, so that a report of it may already have gone out. */
export function wasFinalBefore(signatures: readonly Signature[], final: Signature): boolean {
  const asTheyWere = (id: number): Signature[] =>
    signatures
      .filter((each) => each.id <= id)
      .map((each) => ({ ...each, takenBack: each.takenBack && each.id !== id }));
  return signatures.some(
    ({ id, fields }) => (standingOf(asTheyWere(id), fields).final?.id ?? final.id) !== final.id,
  );
}
