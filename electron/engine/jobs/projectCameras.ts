// Keeps a project's camera profiles up to date as photos arrive, since dust comes and goes.
import type { Size } from '../../../shared/geometry.ts';
import { keepProblem, Problem } from '../problem.ts';
import { cameraRecord, photosOfCamera, saveCamera } from '../project/cameraProfiles.ts';
import { getPhoto } from '../project/photos.ts';
import { hasPhoto } from '../project/visits.ts';
import { CameraSample, canBeGraded, FEWEST_EYES, MOST_OPENED } from './cameraSample.ts';
import type { JobContext } from './job.ts';

/** How many more photos it takes to look at a camera again. */
const RELEARN_AFTER = 100;

/** Does nothing unless enough photos of this size have come since it last looked. */
export async function examineCamera(
  { project: { db, folder }, worker, signal }: JobContext,
  size: Size,
): Promise<void> {
  const old = cameraRecord(db, size);
  const due = old.known ? RELEARN_AFTER : FEWEST_EYES;
  if (!canBeGraded(size) || photosOfCamera(db, size, old.upTo, due).length < due) return;
  const photos = photosOfCamera(db, size, 0, MOST_OPENED);
  const sample = new CameraSample();
  for (const { id, eye } of photos) {
    if (sample.isFull || sample.has(eye) || !hasPhoto(db, id)) continue;
    const shading = await worker.run('shadingOfStored', folder, getPhoto(db, id)).catch(keepProblem);
    signal?.throwIfAborted();
    if (!(shading instanceof Problem)) sample.offer(shading, eye);
  }
  const profile = await sample.profile(worker);
  signal?.throwIfAborted();
  saveCamera(db, size, {
    ...old,
    upTo: photos[0].id,
    ...(profile !== undefined && { known: true, profile }),
  });
}
