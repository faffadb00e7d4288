/** Now, or just after the given time if the clock is behind it: the later of two records must sort later. */
export function timeAfter(previous: string | undefined): string {
  return new Date(Math.max(Date.now(), previous ? Date.parse(previous) + 1 : 0)).toISOString();
}
