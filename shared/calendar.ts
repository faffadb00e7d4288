/** As YYYY-MM-DD, or null if the calendar has no such day. Cameras write zeros for a date that they do not know. */
export function calendarDay(year: string, month: string, day: string): string | null {
  const text = `${year}-${month}-${day}`;
  const time = Date.parse(text);
  return year >= '1900' && !Number.isNaN(time) && new Date(time).toISOString().startsWith(text) ? text : null;
}

/** As HH:MM:SS, or null if the clock has no such time. */
export function clockTime(hours: string, minutes: string, seconds = '00'): string | null {
  return hours < '24' && minutes < '60' && seconds < '60' ? `${hours}:${minutes}:${seconds}` : null;
}

/** Dates are YYYY-MM-DD. */
export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);
}

/** The day on this machine's calendar. */
export function localDate(time: string | number): string {
  return new Date(time).toLocaleDateString('sv');
}
