import type { Notice } from '../../../shared/notices.ts';
import type { JobStatus } from '../jobs/lane.ts';
import type { PhotoEntry } from '../screening/photoEntries.ts';
import type { VisitSummary } from '../screening/views.ts';

/** What the engine pushes to every open window. */
export type EngineEvent =
  /** Something changed that has no event of its own: ask for the state again. */
  | { type: 'refresh' }
  | { type: 'photo'; entry: PhotoEntry }
  | { type: 'visit'; visit: VisitSummary }
  /** Masks have changed: on one photo or, if null, on any. `window` is the page that did it. */
  | { type: 'layers'; photoId: number | null; window?: string }
  | { type: 'unsigned'; visitId: number; window: string }
  | { type: 'jobs'; jobs: JobStatus[] }
  | ({ type: 'notice' } & Notice);
