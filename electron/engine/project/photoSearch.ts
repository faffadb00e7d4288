// Finds and counts photos by their listings.
import type { Database } from 'better-sqlite3';
import { sum } from 'd3-array';
import { RISK_FROM } from '../../../shared/grading.ts';
import type { PhotoQuery } from '../../../shared/screening/lists.ts';
import { LEFT_TO_DO } from './assignments.ts';
import { searchFor } from './listings.ts';

const WITH_MASKS = 'id IN (SELECT photo_id FROM mask_layer)';

const FILTERS: Record<PhotoQuery['filter'], string> = {
  all: 'true',
  assigned: `id IN (${LEFT_TO_DO})`,
  ungraded: 'NOT graded',
  graded: 'graded',
  withMasks: WITH_MASKS,
  withoutMasks: `NOT ${WITH_MASKS}`,
  referable: `risk >= ${RISK_FROM.referable}`,
  ungradable: `risk >= ${RISK_FROM.ungradable} AND risk < ${RISK_FROM.referable}`,
};
const ORDERS: Record<PhotoQuery['sort'], string> = {
  risk: 'risk DESC, id',
  name: 'sort_name, id',
  newest: 'id DESC',
};

/** A photo must pass all of `filters`. */
export function findPhotos(
  db: Database,
  {
    filters,
    sort,
    search,
    byPatient = true,
    toDraw,
  }: Omit<PhotoQuery, 'filter'> & {
    filters: PhotoQuery['filter'][];
    byPatient?: boolean;
    toDraw?: Record<'person' | 'layers', string>;
  },
  limit = -1,
): number[] {
  const { conditions, values } = searchFor(
    search,
    byPatient ? 'words' : 'substr(words, 1, instr(words, char(10)))',
  );
  const where = [...filters.map((filter) => FILTERS[filter]), ...conditions].join(' AND ');
  return db
    .prepare<[object], number>(
      `SELECT id FROM photo_listing WHERE ${where} ORDER BY ${ORDERS[sort]} LIMIT :limit`,
    )
    .pluck()
    .all({ ...values, ...toDraw, limit });
}

/** `waiting` counts photos with no prediction by the given models, and `unseen` those with none by any model. */
export type PhotoCounts = Record<'all' | 'graded' | 'waiting' | 'unseen', number>;

export function countPhotos(db: Database, model: string): PhotoCounts {
  const rows = db
    .prepare<[], { graded: number; model: string; count: number }>('SELECT * FROM photo_tally')
    .all();
  const count = (test: (row: (typeof rows)[number]) => unknown): number =>
    sum(rows.filter(test), (row) => row.count);
  return {
    all: count(() => true),
    graded: count((row) => row.graded),
    waiting: count((row) => row.model !== model),
    unseen: count((row) => row.model === ''),
  };
}
