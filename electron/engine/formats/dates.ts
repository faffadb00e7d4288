import { format, isValid, parse } from 'date-fns';
import { Problem } from '../problem.ts';
import { dayAndTime } from './times.ts';

const UNAMBIGUOUS = [
  'yyyy-M-d',
  'yyyy/M/d',
  'yyyy.M.d',
  'yyyyMMdd',
  'd.M.yyyy',
  'd MMM yyyy',
  'd MMMM yyyy',
  'd-MMM-yyyy',
  'MMM d, yyyy',
  'MMMM d, yyyy',
];
const DAY_FIRST = ['d/M/yyyy', 'd-M-yyyy'];
const MONTH_FIRST = ['M/d/yyyy', 'M-d-yyyy'];

function read(cell: string, patterns: string[]): string | undefined {
  const { day } = dayAndTime(cell);
  // A two-digit year would be taken as written, and could be either century.
  const date = patterns
    .map((pattern) => parse(day, pattern, 0))
    .find((each) => isValid(each) && each.getFullYear() > 1880);
  return date && format(date, 'yyyy-MM-dd');
}

/** Reads a column's dates as YYYY-MM-DD. Whether 03/04 is March is settled by the column's other dates, or not at all. */
export function dateReader(column: readonly string[]): (cell: string) => string {
  const proves = (order: string[], other: string[]): boolean =>
    column.some((cell) => read(cell, order) && !read(cell, other));
  const [dayFirst, monthFirst] = [proves(DAY_FIRST, MONTH_FIRST), proves(MONTH_FIRST, DAY_FIRST)];
  return (cell) => {
    const plain = read(cell, UNAMBIGUOUS);
    if (plain) return plain;
    const [a, b] = [read(cell, DAY_FIRST), read(cell, MONTH_FIRST)];
    const either = a ?? b;
    if (!either) throw new Problem(`"${cell}" is not a date with a four-digit year.`);
    if (!a || !b || a === b) return either;
    if (dayFirst === monthFirst)
      throw new Problem(`"${cell}" could be ${a} or ${b}. Write dates as year-month-day.`);
    return dayFirst ? a : b;
  };
}
