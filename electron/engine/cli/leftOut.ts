// How the commands print the work that they left out. It names photos and people, so it goes to standard output only.
import type { Database } from 'better-sqlite3';
import { describeLeftOut, workName, type NamedLeftOut } from '../../../shared/leftOut.ts';
import { withNames } from '../jobs/leftOutWork.ts';
import { Refusal } from '../jobs/train/refusal.ts';
import { layerTableOf } from '../project/ownLayers.ts';
import { listCauses, report, type Flags } from './output.ts';

/** One paragraph, or none. */
export function listLeftOut(db: Database, leftOut: readonly NamedLeftOut[]): string[] {
  const table = layerTableOf(db);
  const causes = leftOut.map(({ name, work, author, reason }) => ({
    name,
    reason: `${workName(work, table)} by ${author}: ${describeLeftOut(reason)}`,
  }));
  return causes.length > 0 ? [`Left out:${listCauses(causes)}`] : [];
}

/** For `catch`. The command still fails, but first prints what it could not use. */
export function printRefusal(db: Database, flags: Flags): (error: unknown) => never {
  return (error) => {
    if (error instanceof Refusal && error.leftOut.length > 0) {
      const leftOut = withNames(db, error.leftOut);
      report(flags, { refused: error.message, leftOut }, listLeftOut(db, leftOut).join());
    }
    throw error;
  };
}
