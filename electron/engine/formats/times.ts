import { format, isValid, parse } from 'date-fns';
import { Problem } from '../problem.ts';

const CLOCKS = ['H:mm', 'H:mm:ss', 'H:mm:ss.SSS', 'HHmm', 'h:mma', 'h:mm:ssa', 'ha'];
const MINUTES_A_DAY = 24 * 60;

/** Reads a time of day as HH:MM. A word such as "walk-in" gives none. */
export function readTime(cell: string): string | undefined {
  if (!/\d/.test(cell)) return undefined;
  // A spreadsheet keeps a time as a share of the day, and shows that when the cell has lost its format.
  if (/^0[.,]\d+$/.test(cell)) {
    const minutes = Math.min(Math.round(Number(cell.replace(',', '.')) * MINUTES_A_DAY), MINUTES_A_DAY - 1);
    return format(new Date(2000, 0, 1, 0, minutes), 'HH:mm');
  }
  const clock = cell
    .toLowerCase()
    .replace(/\s/g, '')
    .replace(/([ap])\.m\.?/g, '$1m')
    // A slot such as 9:00–9:15 is known by its start.
    .replace(/^([^-–]+)[-–]\d{1,2}[:.h]\d\d$|z$|\+\d\d:?\d\d$/, '$1')
    .replace(/^(\d{1,2})[.h](?=\d\d)/, '$1:');
  // 9.5 may be 9:50 without its zero, or half past nine.
  const time = /:\d(?!\d)|^\d{1,3}$/.test(clock)
    ? undefined
    : CLOCKS.map((pattern) => parse(clock, pattern, new Date(2000, 0, 1))).find(isValid);
  if (!time) throw new Problem(`"${cell}" is not a time of day. Write it as 09:05 or 2:30 PM.`);
  if (/^[1-6]:[\d:.]+$/.test(clock))
    throw new Problem(`"${cell}" may be in the afternoon. Write such times as 14:30 or 2:30 PM.`);
  return format(time, 'HH:mm');
}

/** Parts "4 March 2026 9:05" into its day and its time. Midnight is how spreadsheets write a day with no time. */
export function dayAndTime(cell: string): { day: string; clock: string } {
  const match = /^(.{5,40}?[\d日])(?:,? +|T)(\d{1,2}[:.h]\d\d(?![./-]?\d{3}).*)$/.exec(cell);
  if (!match) return { day: cell, clock: '' };
  return { day: match[1], clock: /^(0?0[:.]00[:.0]*Z?|12:00(:00)? ?AM)$/i.test(match[2]) ? '' : match[2] };
}
