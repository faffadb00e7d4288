// Proposes which photos make up a visit. Nothing here is applied until a person confirms it.
import type { Eye } from './eye.ts';
import { nameHints } from './nameHints.ts';

export interface Loose {
  id: number;
  name: string;
  /** The camera's clock, as YYYY-MM-DDTHH:MM:SS. */
  takenAt: string | null;
  eye: Eye | null;
}

export interface Group {
  patient: string | null;
  date: string | null;
  photoIds: number[];
  basis: 'file names' | 'folder names' | 'capture times';
}

/** More photos than this in one folder and day are a batch, not a patient. */
const MOST_IN_VISIT = 8;
const LONGEST_PAUSE_MS = 3 * 60_000;

/** A card's photos, cut into visits at each long pause, and where the eyes start over. */
function byCaptureTime(photos: (Loose & { takenAt: string })[]): Group[] {
  const visits: (typeof photos)[] = [];
  for (const photo of photos.toSorted((a, b) => a.takenAt.localeCompare(b.takenAt))) {
    const visit = visits.at(-1) ?? [];
    const eyes = [...new Set(visit.flatMap(({ eye }) => eye ?? []))];
    const last = visit.at(-1);
    const continues = last && Date.parse(photo.takenAt) - Date.parse(last.takenAt) <= LONGEST_PAUSE_MS;
    if (continues && !(eyes.length === 2 && photo.eye === eyes[0])) visit.push(photo);
    else visits.push([photo]);
  }
  return visits.map((visit) => ({
    patient: null,
    date: visit[0].takenAt.slice(0, 10),
    photoIds: visit.map(({ id }) => id),
    basis: 'capture times',
  }));
}

export function proposeGroups(photos: readonly Loose[]): Group[] {
  const named = new Map<string, Group>();
  for (const { id, name, takenAt } of photos) {
    const { patient, date: stated, from } = nameHints(name);
    if (patient === null) continue;
    const date = stated ?? takenAt?.slice(0, 10) ?? null;
    const key = JSON.stringify([patient, date]);
    named.set(key, { patient, date, basis: from, photoIds: [...(named.get(key)?.photoIds ?? []), id] });
  }
  const groups = [...named.values()].filter(
    ({ photoIds, basis }) => basis === 'file names' || photoIds.length <= MOST_IN_VISIT,
  );
  const placed = new Set(groups.flatMap(({ photoIds }) => photoIds));
  const timed = photos.filter(
    (photo): photo is Loose & { takenAt: string } => !placed.has(photo.id) && photo.takenAt !== null,
  );
  return [...groups, ...byCaptureTime(timed)];
}

/** Pairs a day's visits with its bookings in order, but only if they are as many: one absence would shift every name. */
export function pairWithBookings(
  groups: readonly Group[],
  booked: readonly { identifier: string; date: string | null }[],
): Group[] {
  const timed = groups.filter(({ basis }) => basis === 'capture times');
  const oneDay = new Set(timed.map(({ date }) => date)).size === 1;
  return groups.map((group) => {
    const day = timed.filter(({ date }) => date === group.date);
    const list = booked.filter(({ date }) => date === group.date || (date === null && oneDay));
    return day.includes(group) && day.length === list.length
      ? { ...group, patient: list[day.indexOf(group)].identifier }
      : group;
  });
}
