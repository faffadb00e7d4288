import type { EdemaRisk, Grade } from './grading.ts';
import { samePerson } from './people.ts';

export type Verdict = Grade | 'ungradable';

/** One person's grade of one photo. A null verdict withdraws that person's earlier grade. */
export interface Read {
  grader: string;
  stage: 'first' | 'second' | 'arbitration' | 'imported';
  verdict: Verdict | null;
  edemaRisk: EdemaRisk | null;
  modelVisible: boolean;
  madeAt: string;
  /** The other grades of the photo when this one was given, by their opinions' ids. */
  basis: readonly string[] | null;
}

export type StandingRead = Read & { verdict: Verdict };

/** Each grader's latest read at each stage, oldest first. */
export function standingReads(reads: readonly Read[]): StandingRead[] {
  return reads.filter(
    (read, i): read is StandingRead =>
      read.verdict !== null &&
      !reads.slice(i + 1).some((r) => samePerson(r.grader, read.grader) && r.stage === read.stage),
  );
}
