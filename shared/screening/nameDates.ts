// Which of the dates in a file's or folder's name is the visit's. Cameras put the date of birth there too.
import { calendarDay, clockTime } from '../calendar.ts';

/** A date, and perhaps a time. Digits that run on from a letter are an identifier. */
const STAMP =
  /(?<![\p{L}\d])((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?:[T\s_-]?(\d\d)([-_.]?)(\d\d)\6(\d\d))?(?!\d)/gu;
/** There were no digital fundus cameras before this year. */
const EARLIEST_VISIT = '1995';
/** Few screened patients were born after this year. */
const LATEST_BIRTH = '2015';

export interface DatedName {
  date: string | null;
  /** Whether a time of day follows the date. */
  timed: boolean;
  /** The name without the visit's date and time. Any other date stays, since it tells namesakes apart. */
  rest: string;
}

export function splitVisitDate(name: string): DatedName {
  const visits = [...name.matchAll(STAMP)].flatMap((match) => {
    const [whole, year, separator, month, day] = match;
    const [hours, , minutes, seconds] = match.slice(5) as (string | undefined)[];
    const date = calendarDay(year, month, day);
    const time = hours && minutes ? clockTime(hours, minutes, seconds) : null;
    const before = name.slice(0, match.index);
    // A date that starts the name, or lies between a patient number and a time, is not a date of birth.
    const surelyVisit = before === '' || (time !== null && /\d/.test(before));
    if (date === null || date < (surelyVisit ? EARLIEST_VISIT : LATEST_BIRTH)) return [];
    const length = time ? whole.length : 8 + 2 * separator.length;
    return [{ date, timed: time !== null, rest: `${before} ${name.slice(match.index + length)}` }];
  });
  return (
    visits.sort((a, b) => a.date.localeCompare(b.date)).at(-1) ?? { date: null, timed: false, rest: name }
  );
}
