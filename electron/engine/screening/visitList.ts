import type { Database } from 'better-sqlite3';
import { setImmediate } from 'node:timers/promises';
import { UP_NEXT, type VisitQuery } from '../../../shared/screening/lists.ts';
import { getVisit, hasPhotos, type Visit } from '../project/visits.ts';
import { countVisits, everyVisitId, findVisits, type VisitCounts } from '../project/visitSearch.ts';
import { updateListings } from './listings.ts';

export function visitCounts(db: Database, grader: string | null = null): VisitCounts {
  updateListings(db);
  return countVisits(db, grader);
}

export interface VisitPage {
  ids: number[];
  /** The first visits of the list that wait for this grader, even if they lie beyond `ids`. */
  upNext: number[];
  counts: VisitCounts;
}

export function visitPage(
  db: Database,
  { filter, ...query }: VisitQuery,
  limit: number,
  grader: string | null,
): VisitPage {
  const counts = visitCounts(db, grader);
  return {
    ids: findVisits(db, { ...query, grader, filters: [filter] }, limit),
    upNext: findVisits(db, { ...query, grader, filters: [filter, 'mine'] }, UP_NEXT),
    counts,
  };
}

/** Visits for the Intake screen: those with a warning first, then the newest. */
export function visitsToTidy(db: Database, search: string, limit: number): number[] {
  updateListings(db);
  return findVisits(db, { filters: [], sort: 'flaggedFirst', search, grader: null }, limit);
}

/** Reading thousands takes seconds, so it pauses now and then for the engine to answer other requests. */
export async function allVisits(db: Database, which: 'signed' | 'referred'): Promise<Visit[]> {
  updateListings(db);
  const visits: Visit[] = [];
  for (const [i, id] of everyVisitId(db, which).entries()) {
    if (i % 50 === 49) await setImmediate();
    if (hasPhotos(db, id)) visits.push(getVisit(db, id));
  }
  return visits;
}
