import { addDays, localDate } from '../calendar.ts';

/** Why a visit cannot have been on this date, or null if it can. A day's grace allows for time zones. */
export function whyImpossible(date: string | null, birthDate: string | null): string | null {
  if (date === null) return null;
  if (date > addDays(localDate(Date.now()), 1)) return `The date ${date} is in the future.`;
  if (birthDate !== null && date < birthDate) return `The date ${date} is before the patient was born.`;
  return date < '1950' ? `The date ${date} is too long ago.` : null;
}
