// Finds and counts visits by their listings, in a time that does not grow with the project.
import type { Database } from 'better-sqlite3';
import { sum } from 'd3-array';
import { may, type Person } from '../../../shared/accounts.ts';
import { RISK_FROM } from '../../../shared/grading.ts';
import { personKey } from '../../../shared/people.ts';
import type { VisitQuery } from '../../../shared/screening/lists.ts';
import type { Standing } from '../../../shared/screening/workflow.ts';
import { searchFor } from './listings.ts';

const MINE = `status != 'signed' AND (:arbitrates OR status != 'arbitration')
  AND NOT EXISTS (SELECT 1 FROM json_each(readers) WHERE value = :grader)`;
const readerValues = (person: Person): object => ({
  grader: person.name && personKey(person.name),
  arbitrates: Number(may(person, 'arbitrate')),
});
const BY_RISK = 'risk DESC, id';

const FILTERS: Record<VisitQuery['filter'], string> = {
  all: 'true',
  mine: MINE,
  first: "status = 'first'",
  second: "status = 'second'",
  arbitration: "status = 'arbitration'",
  signed: "status = 'signed'",
  // Being listed would tell a blind second reader what the first found.
  referred: `referred AND NOT (status = 'second' AND ${MINE})`,
  flagged: 'flagged',
};

/** Each sort order is a list of segments, concatenated in turn. A segment is a WHERE condition and an ORDER BY clause. */
const ORDERS: Record<VisitQuery['sort'] | 'flaggedFirst', [where: string, order: string][]> = {
  risk: [
    [MINE, BY_RISK],
    [`NOT (${MINE})`, BY_RISK],
  ],
  patient: [['true', 'patient, id']],
  date: [['true', 'date DESC, id']],
  flaggedFirst: [
    ['flagged', 'id DESC'],
    ['NOT flagged', 'id DESC'],
  ],
};

interface Sought {
  /** A visit must pass every filter. */
  filters: VisitQuery['filter'][];
  sort: keyof typeof ORDERS;
  search: string;
  person: Person;
}

export function findVisits(db: Database, { filters, sort, search, person }: Sought, limit: number): number[] {
  const { words, conditions, values } = searchFor(search);
  // The index holds runs of three characters, so shorter words are looked for among what it finds.
  const phrases = words.filter((word) => /.{3}/u.test(word)).map((word) => `"${word.replaceAll('"', '""')}"`);
  if (phrases.length > 0) conditions.unshift('id IN (SELECT rowid FROM visit_search(:phrases))');
  // The visits that wait for a grader are all in the first part, and the rest need not be searched for them.
  const parts = sort === 'risk' && filters.includes('mine') ? ORDERS.risk.slice(0, 1) : ORDERS[sort];
  return parts.reduce<number[]>((found, [where, order]) => {
    const all = [...filters.map((filter) => FILTERS[filter]), where, ...conditions].join(' AND ');
    return found.concat(
      db
        .prepare<[object], number>(`SELECT id FROM visit_listing WHERE ${all} ORDER BY ${order} LIMIT :limit`)
        .pluck()
        .all({
          ...values,
          ...readerValues(person),
          phrases: phrases.join(' '),
          limit: limit - found.length,
        }),
    );
  }, []);
}

export function everyVisitId(db: Database, filter: 'all' | 'signed' | 'referred'): number[] {
  return db
    .prepare<[], number>(
      `SELECT id FROM visit_listing WHERE ${filter === 'referred' ? filter : FILTERS[filter]} ORDER BY id`,
    )
    .pluck()
    .all();
}

export type VisitCounts = Record<Standing['status'] | 'all' | 'mine', number>;

export function countVisits(db: Database, person: Person): VisitCounts {
  const rows = db
    .prepare<[object], { status: string; mine: number; count: number }>(
      `SELECT status, ${MINE} AS mine, count FROM visit_tally`,
    )
    .all(readerValues(person));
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

/** Unread visits in which the model suspects severe retinopathy or another serious disease. */
export function countUrgentUnread(db: Database): number {
  const query = `SELECT count(*) FROM visit_listing WHERE ${FILTERS.first} AND risk >= ?`;
  return db.prepare<[number], number>(query).pluck().get(RISK_FROM.urgent) ?? 0;
}

export const hasIdentifiedVisit = (db: Database): boolean =>
  db.prepare("SELECT 1 FROM visit_listing WHERE patient > ''").get() !== undefined;
