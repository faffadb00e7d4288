import { may, type Permission, type Person } from '../../../shared/accounts.ts';
import type { Notice } from '../../../shared/notices.ts';
import type { JobStatus } from '../jobs/lane.ts';
import type { PhotoEntry } from '../screening/photoEntries.ts';
import type { VisitSummary } from '../screening/views.ts';

/** These say only that something has changed, so anyone who is signed in may have them. */
type Change =
  /** Something changed that has no event of its own: ask for the state again. */
  | { type: 'refresh' }
  /** Masks have changed: on one photo or, if null, on any. `window` is the page that did it. */
  | { type: 'layers'; photoId: number | null; window?: string };

/** What the engine pushes to a window. */
export type EngineEvent =
  | Change
  | { type: 'photo'; entry: PhotoEntry }
  | { type: 'visit'; visit: VisitSummary }
  | { type: 'unsigned'; visitId: number; window: string }
  | { type: 'jobs'; jobs: JobStatus[] }
  | ({ type: 'notice' } & Notice);

/** What the engine's parts announce. Any other event than a `Change` must be worked out for the person who gets it. */
export type Announcement = Change | { type: 'personal'; eventFor: (person: Person) => EngineEvent | null };

export type Emit = (announcement: Announcement) => void;

export const toEach = (
  permission: Permission,
  eventFor: (person: Person) => EngineEvent | null,
): Announcement => ({
  type: 'personal',
  eventFor: (person) => (may(person, permission) ? eventFor(person) : null),
});

export const noticeTo = (permission: Permission, notice: Notice): Announcement =>
  toEach(permission, () => ({ type: 'notice', ...notice }));

/** It sends nothing, but has each window's stream check that its session still stands. */
export const SESSION_ENDED: Announcement = { type: 'personal', eventFor: () => null };

export const eventFor = (announcement: Announcement, person: Person): EngineEvent | null =>
  announcement.type === 'personal' ? announcement.eventFor(person) : announcement;
