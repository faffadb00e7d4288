import type { Database } from 'better-sqlite3';
import { localDate } from '../../../shared/calendar.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import {
  pairWithBookings,
  proposeGroups,
  type Group,
  type Loose,
} from '../../../shared/screening/grouping.ts';
import { bookedDate, bookedWithoutPhotos } from '../project/bookings.ts';
import { loosePhotos } from '../project/listings.ts';
import { findPatient } from '../project/patients.ts';
import { updateListings } from './listings.ts';

/** Several clinic days. A data set may leave a hundred thousand photos unconfirmed for good. */
const PROPOSED_AT_ONCE = 1000;

export interface Proposals {
  groups: Group[];
  photos: (Loose & { statedEye: Eye | null })[];
  /** True if there are older unplaced photos beyond these. */
  more: boolean;
}

/** Visits for the latest photos that nobody has placed. */
export function proposals(db: Database, most = PROPOSED_AT_ONCE): Proposals {
  updateListings(db);
  const photos = loosePhotos(db, most + 1);
  const today = localDate(Date.now());
  const dateFor = (patient: string | null): string | null =>
    patient === null ? null : bookedDate(db, findPatient(db, patient)?.id ?? null, today);
  const groups = proposeGroups(photos).map((group) => ({
    ...group,
    date: group.date ?? dateFor(group.patient),
  }));
  // The limit may have cut off the oldest group and its day, so that group is dropped and bookings are not paired.
  if (photos.length > most)
    return { groups: groups.filter(({ photoIds }) => !photoIds.includes(photos[0].id)), photos, more: true };
  const timed = groups.some(({ basis }) => basis === 'capture times');
  const booked = timed ? bookedWithoutPhotos(db) : [];
  return { groups: pairWithBookings(groups, booked), photos, more: false };
}
