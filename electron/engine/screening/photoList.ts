import type { Database } from 'better-sqlite3';
import { may, type Person } from '../../../shared/accounts.ts';
import { personKey } from '../../../shared/people.ts';
import { FILTERS_BY_MODEL, UP_NEXT, type PhotoQuery } from '../../../shared/screening/lists.ts';
import { blindnessAnywhere } from '../annotation/blinding.ts';
import { countPhotos, findPhotos, type PhotoCounts } from '../project/photoSearch.ts';
import { policyOf } from '../project/policy.ts';
import { designOf } from '../project/studyDesign.ts';
import { updateListings } from './listings.ts';

export interface PhotoPage {
  ids: number[];
  /** The first ungraded photos of the list, even if they lie beyond `ids`. */
  upNext: number[];
  counts: PhotoCounts;
}

export function photoPage(
  db: Database,
  { filter, sort, search }: PhotoQuery,
  person: Person,
  limit: number,
  model: string,
): PhotoPage {
  updateListings(db);
  const blind = blindnessAnywhere(db, person).model;
  // Not refused: another window may have hidden the model while this one still had such a filter.
  const allowed =
    (blind || policyOf(db).gradeThenReveal) && FILTERS_BY_MODEL.includes(filter) ? 'all' : filter;
  const query = {
    search,
    sort: blind && sort === 'risk' ? 'name' : sort,
    byPatient: may(person, 'screen'),
    toDraw: { person: personKey(person.name ?? ''), layers: JSON.stringify(designOf(db).layers) },
  };
  return {
    ids: findPhotos(db, { ...query, filters: [allowed] }, limit),
    upNext: findPhotos(db, { ...query, filters: [allowed, 'ungraded'] }, UP_NEXT),
    counts: countPhotos(db, model),
  };
}
