import { format, isValid, parse } from 'date-fns';
import type { DateOrder } from '../../../shared/tables.ts';
import { Problem } from '../problem.ts';
import { dayAndTime } from './times.ts';

const UNAMBIGUOUS = [
  'yyyy-M-d',
  'yyyy/M/d',
  'yyyy.M.d',
  'yyyyMMdd',
  'd.M.yyyy',
  'd. M. yyyy',
  'yyyy年M月d日',
  'ddMMMyyyy',
  'MMM d yyyy',
  'EEEE, MMMM d, yyyy',
  'EEEE, d MMMM yyyy',
  'd MMM yyyy',
  'd MMMM yyyy',
  'd-MMM-yyyy',
  'MMM d, yyyy',
  'MMMM d, yyyy',
];
const EITHER_ORDER = /^(\d\d?)([/-])(\d\d?)\2(\d{4})$/;

function read(day: string, patterns: string[]): string | undefined {
  for (const pattern of patterns) {
    // The parser would take 1961203 for yyyyMMdd.
    if (pattern === 'yyyyMMdd' && day.length !== 8) continue;
    const date = parse(day, pattern, 0);
    // A two-digit year would be taken as written, and could be either century.
    if (isValid(date) && date.getFullYear() > 1880) return format(date, 'yyyy-MM-dd');
  }
  return undefined;
}

export const needsOrder = (cell: string): boolean => EITHER_ORDER.test(dayAndTime(cell).day);

/** The order that a column's dates prove, as 25/12 does. */
function provenOrder(column: readonly string[]): DateOrder | undefined {
  const parts = column.map((cell) => EITHER_ORDER.exec(dayAndTime(cell).day));
  const [dayFirst, monthFirst] = [1, 3].map((at) => parts.some((match) => Number(match?.[at]) > 12));
  if (dayFirst === monthFirst) return undefined;
  return dayFirst ? 'day-first' : 'month-first';
}

function dateOf(day: string, order: DateOrder | undefined): string | Problem {
  const match = EITHER_ORDER.exec(day);
  let date;
  if (match) {
    const [, first, , second, year] = match;
    const [dayFirst, monthFirst] = [`${year}-${second}-${first}`, `${year}-${first}-${second}`].map((text) =>
      read(text, ['yyyy-M-d']),
    );
    if (!order && dayFirst && monthFirst && dayFirst !== monthFirst)
      return new Problem(
        `"${day}" could be ${dayFirst} or ${monthFirst}. Say which comes first in the preview, or with --dates.`,
      );
    date = order ? (order === 'day-first' ? dayFirst : monthFirst) : (dayFirst ?? monthFirst);
  } else if (/\d{4}/.test(day)) date = read(day, UNAMBIGUOUS);
  return date ?? new Problem(`"${day}" is not a date with a four-digit year.`);
}

/** Reads a column's dates as YYYY-MM-DD. Whether 03/04 is March is settled by a person, by the column's other dates, or not at all. */
export function dateReader(column: readonly string[], chosen?: DateOrder): (cell: string) => string {
  const order = chosen ?? provenOrder(column);
  const seen = new Map<string, string | Problem>();
  return (cell) => {
    const { day } = dayAndTime(cell);
    const date = seen.get(day) ?? dateOf(day, order);
    seen.set(day, date);
    if (date instanceof Problem) throw date;
    return date;
  };
}
