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

type Timed = Loose & { takenAt: string };

const isTimed = (photo: Loose): photo is Timed => photo.takenAt !== null;
const byTime = (a: Timed, b: Timed): number => a.takenAt.localeCompare(b.takenAt);
const isPause = (a: Timed, b: Timed): boolean =>
  Date.parse(b.takenAt) - Date.parse(a.takenAt) > LONGEST_PAUSE_MS;

/** `Map.groupBy` is newer than the oldest runtime that shared code must run on. */
function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/** Splits a memory card's photos into visits at each long pause, and where the first eye recurs after both were taken. */
function byCaptureTime(photos: Timed[]): Group[] {
  const visits: (typeof photos)[] = [];
  for (const photo of photos.toSorted(byTime)) {
    const visit = visits.at(-1) ?? [];
    const eyes = [...new Set(visit.flatMap(({ eye }) => eye ?? []))];
    const last = visit.at(-1);
    const continues = last && !isPause(last, photo);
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

/** A folder may hold a whole session rather than one patient. Within one visit, a pause is allowed only between the eyes. */
function couldBeOneVisit(photos: readonly Loose[]): boolean {
  if (photos.length > MOST_IN_VISIT) return false;
  const timed = photos.filter(isTimed).sort(byTime);
  const resumed = timed.flatMap((photo, i) => (i > 0 && isPause(timed[i - 1], photo) ? [i] : []));
  if (resumed.length !== 1) return resumed.length === 0;
  const before = timed.slice(0, resumed[0]);
  const after = timed.slice(resumed[0]);
  return before.every((a) => after.every((b) => a.eye !== null && b.eye !== null && a.eye !== b.eye));
}

/** The patient that a photo's folders alone would suggest. */
const folderPatient = (name: string): string | null => nameHints(name.replace(/[^/]*$/, 'IMG_1.jpg')).patient;

export function proposeGroups(photos: readonly Loose[]): Group[] {
  const named = new Map<string, Group>();
  const hinted = photos.map((photo) => ({
    ...photo,
    ...nameHints(photo.name),
    folder: folderPatient(photo.name),
  }));
  const namesakes = groupBy(hinted, ({ patient }) => patient);
  for (const { id, takenAt, patient: own, date: stated, from, folder } of hinted) {
    if (own === null) continue;
    // Ann/1_left.jpg and Bob/1_left.jpg may be two people.
    const shared = folder !== null && namesakes.get(own)?.some((other) => other.folder !== folder);
    const patient = shared && from === 'file names' ? `${folder}_${own}` : own;
    const date = stated ?? takenAt?.slice(0, 10) ?? null;
    const key = JSON.stringify([patient, date]);
    named.set(key, { patient, date, basis: from, photoIds: [...(named.get(key)?.photoIds ?? []), id] });
  }
  const byId = new Map(photos.map((photo) => [photo.id, photo]));
  const groups = [...named.values()].filter(
    ({ photoIds, basis }) =>
      basis === 'file names' || couldBeOneVisit(photoIds.flatMap((id) => byId.get(id) ?? [])),
  );
  const placed = new Set(groups.flatMap(({ photoIds }) => photoIds));
  return [...groups, ...byCaptureTime(photos.filter(isTimed).filter(({ id }) => !placed.has(id)))];
}

interface Booked {
  identifier: string;
  name: string | null;
  date: string | null;
  time: string | null;
}

function isAlphabetical(names: readonly (string | null)[]): boolean {
  const words = names.map((name) => (name ?? '').split(/[\s,^]+/).filter(Boolean));
  if (words.length < 3 || words.some(({ length }) => length === 0)) return false;
  // The family name may come first or last.
  return [0, -1].some((at) =>
    words.every((name, i) => i === 0 || (words[i - 1].at(at) ?? '').localeCompare(name.at(at) ?? '') <= 0),
  );
}

/** Null where the list does not tell who came first. */
function inOrderOfArrival(list: readonly Booked[]): readonly Booked[] | null {
  const times = new Set(list.flatMap(({ time }) => time ?? []));
  if (times.size === 0) return isAlphabetical(list.map(({ name }) => name)) ? null : list;
  return times.size === list.length
    ? list.toSorted((a, b) => (a.time ?? '').localeCompare(b.time ?? ''))
    : null;
}

/** Pairs a day's visits with its bookings in order, but only if the counts match: one absence would shift every name. */
export function pairWithBookings(groups: readonly Group[], booked: readonly Booked[]): Group[] {
  const days = groupBy(
    groups.filter(({ basis }) => basis === 'capture times'),
    ({ date }) => date,
  );
  const named = new Set(groups.map(({ patient }) => patient));
  const patients = new Map<Group, string>();
  for (const [day, visits] of days) {
    const list = inOrderOfArrival(
      booked.filter(
        ({ identifier, date }) =>
          !named.has(identifier) && (date === day || (date === null && days.size === 1)),
      ),
    );
    if (list?.length === visits.length) visits.forEach((visit, i) => patients.set(visit, list[i].identifier));
  }
  return groups.map((group) => ({ ...group, patient: patients.get(group) ?? group.patient }));
}
