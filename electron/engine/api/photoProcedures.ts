import { z } from 'zod';
import { GRADES } from '../../../shared/grading.ts';
import { PHOTO_FILTERS, PHOTO_SORTS } from '../../../shared/screening/lists.ts';
import { codesOf } from '../../../shared/words.ts';
import { refuseBlindToModel } from '../annotation/blinding.ts';
import { dustSpots, predictedLayers } from '../project/observations.ts';
import { entriesOf } from '../screening/photoEntries.ts';
import { gradePhoto, settleGrade } from '../screening/photoGrading.ts';
import { photoPage } from '../screening/photoList.ts';
import { windowOf } from './caller.ts';
import { id, search, someIds } from './inputs.ts';
import { authored, permitted } from './trpc.ts';

export const photoProcedures = {
  worklist: permitted('annotate')
    .input(
      z.object({
        filter: z.enum(codesOf(PHOTO_FILTERS)),
        sort: z.enum(codesOf(PHOTO_SORTS)),
        search,
        limit: id,
      }),
    )
    .query(({ ctx, input }) => photoPage(ctx.db, input, ctx.person, input.limit, ctx.open.models.version)),

  entries: permitted('annotate')
    .input(someIds)
    .query(({ ctx, input }) => entriesOf(ctx.db, input, ctx.person)),

  viewing: permitted('annotate')
    .input(someIds)
    .mutation(({ ctx, input }) => {
      ctx.open.viewing.set(windowOf(ctx), input);
    }),

  predictedLayers: permitted('annotate')
    .input(id)
    .query(({ ctx, input }) => {
      refuseBlindToModel(ctx.db, input, ctx.person);
      return predictedLayers(ctx.db, input);
    }),

  dustSpots: permitted('annotate')
    .input(id)
    .query(({ ctx, input }) => dustSpots(ctx.db, input)),

  grade: authored('annotate')
    .input(
      z.object({
        photoId: id,
        verdict: z.literal([...GRADES, 'ungradable', null]),
        modelVisible: z.boolean(),
      }),
    )
    .mutation(({ ctx: { db, grader, open }, input: { photoId, ...read } }) => {
      gradePhoto(db, photoId, { ...read, grader });
      open.lists.photoChanged(photoId);
    }),

  /** `seen` are the ids of the opinions that the page showed. */
  settleGrade: authored('arbitrate')
    .input(z.object({ photoId: id, seen: z.array(z.string()) }))
    .mutation(({ ctx: { db, grader, open }, input }) => {
      settleGrade(db, input.photoId, grader, input.seen);
      open.lists.photoChanged(input.photoId);
    }),
};
