import { countLeftOut, type LeftOut, type NamedLeftOut } from '../../../../shared/leftOut.ts';
import { Problem } from '../../problem.ts';
import type { Project } from '../../project/project.ts';
import { withNames } from '../leftOutWork.ts';

/** The labels do not allow training. The message may reach a log, so only `leftOut` names photos and people. */
export class Refusal extends Problem {
  readonly leftOut: LeftOut[];

  constructor(sentences: readonly string[], leftOut: LeftOut[]) {
    super([...sentences, ...countLeftOut(leftOut)].join(' '));
    this.leftOut = leftOut;
  }
}

/** By open project, and then by what was run: training, or a method. */
const latest = new WeakMap<Project, Map<string, Refusal>>();

/** A job that fails leaves only its message, so the list is kept here until the next run, or the project closes. */
export async function keepingRefusal<T>(project: Project, run: string, work: () => Promise<T>): Promise<T> {
  const refusals = latest.get(project) ?? new Map<string, Refusal>();
  latest.set(project, refusals);
  refusals.delete(run);
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) refusals.set(run, error);
    throw error;
  }
}

export function refusalOf(
  project: Project,
  run: string,
): { message: string; leftOut: NamedLeftOut[] } | null {
  const refusal = latest.get(project)?.get(run);
  return refusal ? { message: refusal.message, leftOut: withNames(project.db, refusal.leftOut) } : null;
}
