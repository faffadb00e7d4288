import type { EdemaRisk, Grade } from './grading.ts';

export type Verdict = Grade | 'ungradable';

/** One person's grade of one photo. A null verdict takes that person's earlier one back. */
export interface Read {
  grader: string;
  stage: 'first' | 'second' | 'arbitration' | 'imported';
  verdict: Verdict | null;
  edemaRisk: EdemaRisk | null;
  modelVisible: boolean;
  madeAt: string;
}

export type StandingRead = Read & { verdict: Verdict };

/** Each grader's last word at each stage, oldest first. */
export function standingReads(reads: readonly Read[]): StandingRead[] {
  return reads.filter(
    (read, i): read is StandingRead =>
      read.verdict !== null &&
      !reads.slice(i + 1).some((r) => r.grader === read.grader && r.stage === read.stage),
  );
}

/** The read that counts: an arbitrator's, else an imported one, else the latest. */
export function finalRead(reads: readonly Read[]): StandingRead | null {
  const standing = standingReads(reads);
  const at = (stage: Read['stage']): StandingRead | undefined =>
    standing.findLast((read) => read.stage === stage);
  return at('arbitration') ?? at('imported') ?? standing.at(-1) ?? null;
}
