// How the commands print the work that they left out. It names photos and people, so it goes to standard output only.
import type { Database } from 'better-sqlite3';
import { describeLeftOut, WORK_NAMES, type NamedLeftOut } from '../../../shared/leftOut.ts';
import { withNames } from '../jobs/leftOutWork.ts';
import { Refusal } from '../jobs/train/refusal.ts';
import { listCauses, report, type Flags } from './output.ts';

/** One paragraph, or none. */
export function listLeftOut(leftOut: readonly NamedLeftOut[]): string[] {
  const causes = leftOut.map(({ name, work, author, reason }) => ({
    name,
    reason: `${WORK_NAMES[work]} by ${author}: ${describeLeftOut(reason)}`,
  }));
  return causes.length > 0 ? [`Left out:${listCauses(causes)}`] : [];
}

/** For `catch`. The command still fails, but first prints what it could not use. */
export function printRefusal(db: Database, flags: Flags): (error: unknown) => never {
  return (error) => {
    if (error instanceof Refusal && error.leftOut.length > 0) {
      const leftOut = withNames(db, error.leftOut);
      report(flags, { refused: error.message, leftOut }, listLeftOut(leftOut).join());
    }
    throw error;
  };
}
