// Only signed visits count, so that nothing here gives away a read that is still blind.
import { median } from 'd3-array';
import { GRADES, type Grade } from '../../../../shared/grading.ts';
import { personKey, samePerson } from '../../../../shared/people.ts';
import { quadraticKappa } from '../../learning/statistics.ts';
import { casesOf, distinct, passes, rateOf, type Cases, type Filter, type Rate } from './figures.ts';
import type { GradedRead, SignedVisit } from './signedVisits.ts';

export interface Agreement {
  rows: string;
  columns: string;
  eyes: Cases;
  kappa: number | null;
  confusion: Cases[][];
}

export interface GraderRow {
  grader: string;
  reads: Cases;
  sensitivity: Rate;
  specificity: Rate;
  /** The median, and the slowest reads first. */
  turnaround: { hours: number; slowest: Cases };
}

export interface Dashboard {
  cameras: string[];
  graders: string[];
  /** Of visits. */
  referred: Rate;
  /** Of photographed eyes. */
  ungradable: Rate;
  grades: Cases[];
  rows: GraderRow[];
  agreements: Agreement[];
}

function rowOf(reads: GradedRead[]): GraderRow {
  const hours = median(reads, (read) => read.hours) ?? 0;
  const whereFinal = (refers: boolean): GradedRead[] =>
    reads.filter(({ finalRefers }) => finalRefers === refers);
  return {
    grader: reads[0].grader,
    reads: casesOf(reads),
    sensitivity: rateOf(whereFinal(true), ({ refers }) => refers),
    specificity: rateOf(whereFinal(false), ({ refers }) => !refers),
    turnaround: { hours, slowest: casesOf(reads.filter((read) => read.hours >= hours)) },
  };
}

interface Pair {
  visitId: number;
  rows: string;
  columns: string;
  grades: (Grade | null)[];
}

function pairsIn({ visitId, reads }: SignedVisit): Pair[] {
  const readers = reads.toSorted((a, b) => a.grader.localeCompare(b.grader));
  return readers.flatMap(({ grader: rows, eyes, modelVisible }, i) =>
    (eyes ?? []).flatMap(({ grade, model }, eye) => [
      ...readers.slice(i + 1).map((other) => ({
        visitId,
        rows,
        columns: other.grader,
        grades: [grade, other.eyes?.[eye].grade ?? null],
      })),
      {
        visitId,
        rows,
        columns: `the model (${modelVisible ? 'in view' : 'hidden'})`,
        grades: [grade, model],
      },
    ]),
  );
}

function agreementOf(pairs: Pair[]): Agreement {
  const cells = Map.groupBy(pairs, ({ grades }) => grades.join());
  const confusion = GRADES.map((a) => GRADES.map((b) => casesOf(cells.get([a, b].join()) ?? [])));
  const kappa = quadraticKappa(confusion.map((row) => row.map(({ count }) => count)));
  return { rows: pairs[0].rows, columns: pairs[0].columns, eyes: casesOf(pairs), kappa, confusion };
}

export function dashboard(all: readonly SignedVisit[], filter: Filter): Dashboard {
  const visits = all.filter((visit) => passes(visit, filter));
  const isWanted = (name: string): boolean => filter.grader === null || samePerson(name, filter.grader);
  const eyes = visits.flatMap(({ visitId, verdicts }) => verdicts.map((verdict) => ({ visitId, verdict })));
  const reads = visits.flatMap((visit) => visit.reads).filter(({ grader }) => isWanted(grader));
  const pairs = visits
    .flatMap(pairsIn)
    .filter(({ rows, columns, grades }) => !grades.includes(null) && [rows, columns].some(isWanted));
  return {
    cameras: [...new Set(all.flatMap(({ cameras }) => cameras))].sort(),
    graders: distinct([...new Set(all.flatMap(({ graders }) => graders))]),
    referred: rateOf(visits, ({ referred }) => referred),
    ungradable: rateOf(eyes, ({ verdict }) => verdict === 'ungradable'),
    grades: [...GRADES, 'ungradable'].map((wanted) =>
      casesOf(eyes.filter(({ verdict }) => verdict === wanted)),
    ),
    rows: [...Map.groupBy(reads, ({ grader }) => personKey(grader)).values()]
      .map(rowOf)
      .sort((a, b) => a.grader.localeCompare(b.grader)),
    agreements: [
      ...Map.groupBy(pairs, ({ rows, columns }) => JSON.stringify([rows, columns].map(personKey))).values(),
    ].map(agreementOf),
  };
}
