import { getVisit } from '../project/visits.ts';
import { entriesOf } from '../screening/photoEntries.ts';
import type { OpenProject } from './openProject.ts';
import type { Workstation } from './workstation.ts';

/** A signature decides the grade of each of the visit's photos, so their rows change with it. */
export function announceWithPhotos(
  { open, workstation }: { open: OpenProject; workstation: Workstation },
  visitId: number,
): void {
  const { db } = open.project;
  const ids = getVisit(db, visitId).fields.map(({ id }) => id);
  open.announceVisit(visitId);
  for (const entry of entriesOf(db, ids, workstation.settings.grader))
    workstation.emit({ type: 'photo', entry });
}
