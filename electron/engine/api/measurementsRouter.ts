import { setImmediate } from 'node:timers/promises';
import type { LayerMeasures } from '../../../shared/measurements/photo.ts';
import { measuresOf, storedMeasures } from '../jobs/measureProject.ts';
import { cameraOfPhoto } from '../project/photoOrigins.ts';
import { allPhotos, getPhoto } from '../project/photos.ts';
import { id } from './inputs.ts';
import { notBlind } from './notBlind.ts';
import { router } from './trpc.ts';

/** The most photos in the table on the screen. The export has them all. */
const LISTED = 2000;

const inBrief = <T extends LayerMeasures>({
  lesions,
  ...layer
}: T): Omit<T, 'lesions'> & { count: number | null } => ({
  ...layer,
  count: lesions?.length ?? null,
});

export const measurementsRouter = router({
  photo: notBlind('annotate')
    .input(id)
    .query(async ({ ctx: { db, open }, input }) => ({
      ...(await measuresOf(open.forResearch, getPhoto(db, input))),
      camera: cameraOfPhoto(db, input),
    })),

  /** Only the photos that have been measured since they last changed. */
  project: notBlind('annotate').query(async ({ ctx: { db } }) => {
    const all = allPhotos(db);
    const photos = [];
    for (const photo of all.slice(0, LISTED)) {
      await setImmediate();
      const measured = storedMeasures(db, photo);
      if (measured)
        photos.push({
          ...measured,
          id: photo.id,
          name: photo.name,
          layers: measured.layers.map(inBrief),
          byAnnotator: measured.byAnnotator.map(inBrief),
        });
    }
    return {
      photos,
      waiting: Math.min(all.length, LISTED) - photos.length,
      unlisted: Math.max(0, all.length - LISTED),
    };
  }),

  measureAll: notBlind('annotate').mutation(({ ctx }) => ctx.open.start({ kind: 'measure' })),
});
