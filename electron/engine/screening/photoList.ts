import type { Database } from 'better-sqlite3';
import { FILTERS_BY_MODEL, UP_NEXT, type PhotoQuery } from '../../../shared/screening/lists.ts';
import { countPhotos, findPhotos, type PhotoCounts } from '../project/photoSearch.ts';
import { policyOf } from '../project/policy.ts';
import { updateListings } from './listings.ts';

export interface PhotoPage {
  ids: number[];
  /** The first ungraded photos of the list, even if they lie beyond `ids`. */
  upNext: number[];
  counts: PhotoCounts;
}

export function photoPage(
  db: Database,
  { filter, ...query }: PhotoQuery & { byPatient?: boolean },
  limit: number,
  model: string,
): PhotoPage {
  updateListings(db);
  // Not refused: another window may have hidden the model while this one still had such a filter.
  const allowed = policyOf(db).gradeThenReveal && FILTERS_BY_MODEL.includes(filter) ? 'all' : filter;
  return {
    ids: findPhotos(db, { ...query, filters: [allowed] }, limit),
    upNext: findPhotos(db, { ...query, filters: [allowed, 'ungraded'] }, UP_NEXT),
    counts: countPhotos(db, model),
  };
}
