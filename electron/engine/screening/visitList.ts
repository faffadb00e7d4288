// Finds visits by their listings, in a time that does not grow with the project.
import type { Database } from 'better-sqlite3';
import { sum } from 'd3-array';
import { setImmediate } from 'node:timers/promises';
import { personKey } from '../../../shared/people.ts';
import type { VisitQuery } from '../../../shared/screening/lists.ts';
import type { Standing } from '../../../shared/screening/workflow.ts';
import { getVisit, hasPhotos, type Visit } from '../project/visits.ts';
import { searchable, updateListings } from './listings.ts';

/** Enough that a page still has one after a few quick signatures. */
export const UP_NEXT = 5;

const INVOLVED = 'EXISTS (SELECT 1 FROM json_each(readers) WHERE value = :grader)';
const MINE = `status != 'signed' AND NOT ${INVOLVED}`;
const BY_RISK = 'risk DESC, id';

const FILTERS: Record<VisitQuery['filter'], string> = {
  All: 'true',
  'Mine to read': MINE,
  Unread: "status = 'first'",
  'Second read': "status = 'second'",
  Arbitration: "status = 'arbitration'",
  Signed: "status = 'signed'",
  Referred: 'referred',
  Flagged: 'flagged',
};

/** Each order is some parts, one after another: which visits, and how they are sorted. */
const SORTS: Record<VisitQuery['sort'], [string, string][]> = {
  'By risk': [
    [MINE, BY_RISK],
    [`NOT (${MINE})`, BY_RISK],
  ],
  'By patient': [['true', 'patient, id']],
  'By date': [['true', 'date DESC, id']],
};

function finder(
  db: Database,
  search: string,
  grader: string | null,
): (parts: [string, string][], limit: number) => number[] {
  const words = searchable(search)
    .split(/[\s\0]+/)
    .filter(Boolean);
  // The index holds runs of three characters, so shorter words are looked for among what it finds.
  const phrases = words.filter((word) => /.{3}/u.test(word)).map((word) => `"${word.replaceAll('"', '""')}"`);
  const conditions = [
    ...(phrases.length > 0 ? ['id IN (SELECT rowid FROM visit_search(:phrases))'] : []),
    ...words.map((_, i) => `instr(words, :word${i})`),
  ];
  const values = {
    grader: grader && personKey(grader),
    phrases: phrases.join(' '),
    ...Object.fromEntries(words.map((word, i) => [`word${i}`, word])),
  };
  return (parts, limit) =>
    parts.reduce<number[]>((found, [where, order]) => {
      const query = `SELECT id FROM visit_listing WHERE ${[where, ...conditions].join(' AND ')} ORDER BY ${order} LIMIT :limit`;
      return found.concat(
        db
          .prepare<[object], number>(query)
          .pluck()
          .all({ ...values, limit: limit - found.length }),
      );
    }, []);
}

export function visitCounts(
  db: Database,
  grader: string | null = null,
): Record<Standing['status'] | 'all' | 'mine', number> {
  updateListings(db);
  const rows = db
    .prepare<[object], { status: string; mine: number; count: number }>(
      `SELECT status, ${MINE} AS mine, count FROM visit_tally`,
    )
    .all({ grader: grader && personKey(grader) });
  const at = (wanted: string): number => sum(rows, ({ status, count }) => (status === wanted ? count : 0));
  return {
    all: sum(rows, ({ count }) => count),
    mine: sum(rows, ({ mine, count }) => mine * count),
    first: at('first'),
    second: at('second'),
    arbitration: at('arbitration'),
    signed: at('signed'),
  };
}

export interface VisitPage {
  ids: number[];
  /** The first of the list that wait for this grader, even if they lie beyond `ids`. */
  upNext: number[];
  counts: ReturnType<typeof visitCounts>;
  /** Whether any visit has a patient. */
  identified: boolean;
}

export function visitPage(
  db: Database,
  { filter, sort, search }: VisitQuery,
  limit: number,
  grader: string | null,
): VisitPage {
  const counts = visitCounts(db, grader);
  const find = finder(db, search, grader);
  const parts = SORTS[sort].map(([where, order]): [string, string] => [
    `${FILTERS[filter]} AND ${where}`,
    order,
  ]);
  return {
    ids: find(parts, limit),
    upNext: find([[`${FILTERS[filter]} AND ${MINE}`, parts[0][1]]], UP_NEXT),
    counts,
    identified: db.prepare("SELECT 1 FROM visit_listing WHERE patient > ''").get() !== undefined,
  };
}

/** For the Intake screen: those that need care first, and then the latest. */
export function visitsToTidy(db: Database, search: string, limit: number): number[] {
  updateListings(db);
  return finder(
    db,
    search,
    null,
  )(
    [
      ['flagged', 'id DESC'],
      ['NOT flagged', 'id DESC'],
    ],
    limit,
  );
}

const WANTED = { signed: FILTERS.Signed, referred: FILTERS.Referred };

/** Reading thousands takes seconds, so the engine is let answer other requests meanwhile. */
export async function allVisits(db: Database, which: keyof typeof WANTED): Promise<Visit[]> {
  updateListings(db);
  const visits: Visit[] = [];
  const ids = db
    .prepare<[], number>(`SELECT id FROM visit_listing WHERE ${WANTED[which]} ORDER BY id`)
    .pluck()
    .all();
  for (const [i, id] of ids.entries()) {
    if (i % 50 === 49) await setImmediate();
    if (hasPhotos(db, id)) visits.push(getVisit(db, id));
  }
  return visits;
}
