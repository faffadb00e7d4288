import type { Database } from 'better-sqlite3';
import { setImmediate } from 'node:timers/promises';
import { withoutAccount, type Person } from '../../../shared/accounts.ts';
import { UP_NEXT, type VisitQuery } from '../../../shared/screening/lists.ts';
import { getVisit, hasPhotos, type Visit } from '../project/visits.ts';
import { countVisits, everyVisitId, findVisits, type VisitCounts } from '../project/visitSearch.ts';
import { updateListings } from './listings.ts';

export function visitCounts(db: Database, person = withoutAccount(null)): VisitCounts {
  updateListings(db);
  return countVisits(db, person);
}

export interface VisitPage {
  ids: number[];
  /** The first visits of the list that wait for this grader, even if they lie beyond `ids`. */
  upNext: number[];
  counts: VisitCounts;
}

/** `taken` are the visits that others are reading. */
export function visitPage(
  db: Database,
  { filter, ...query }: VisitQuery,
  limit: number,
  person: Person,
  taken: readonly number[] = [],
): VisitPage {
  const counts = visitCounts(db, person);
  const waiting = findVisits(db, { ...query, person, filters: [filter, 'mine'] }, UP_NEXT + taken.length);
  return {
    ids: findVisits(db, { ...query, person, filters: [filter] }, limit),
    upNext: waiting.filter((id) => !taken.includes(id)).slice(0, UP_NEXT),
    counts,
  };
}

/** Visits for the Intake screen: those with a warning first, then the newest. */
export function visitsToTidy(db: Database, search: string, limit: number): number[] {
  updateListings(db);
  return findVisits(db, { filters: [], sort: 'flaggedFirst', search, person: withoutAccount(null) }, limit);
}

/** Reading thousands takes seconds, so it pauses now and then for the engine to answer other requests. */
export async function mapVisits<T>(
  db: Database,
  which: 'all' | 'signed' | 'referred',
  read: (visit: Visit) => T | null,
): Promise<T[]> {
  updateListings(db);
  const results: T[] = [];
  for (const [i, id] of everyVisitId(db, which).entries()) {
    if (i % 25 === 24) await setImmediate();
    const result = hasPhotos(db, id) ? read(getVisit(db, id)) : null;
    if (result !== null) results.push(result);
  }
  return results;
}
