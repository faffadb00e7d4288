import type { Database } from 'better-sqlite3';
import type { Purpose } from '../../../shared/purposes.ts';
import { policyOf } from '../project/policy.ts';
import { hasIdentifiedVisit } from '../project/visitSearch.ts';
import { updateListings } from './listings.ts';

/** Where nobody has said, a project that has patients is taken to be for screening. */
export function purposeOf(db: Database): Purpose {
  updateListings(db);
  return policyOf(db).purpose ?? (hasIdentifiedVisit(db) ? 'screening' : 'annotation');
}
