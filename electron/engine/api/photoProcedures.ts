import { z } from 'zod';
import { GRADES } from '../../../shared/grading.ts';
import { PHOTO_FILTERS, PHOTO_SORTS } from '../../../shared/screening/lists.ts';
import { codesOf } from '../../../shared/words.ts';
import { dustSpots, predictedLayers } from '../project/observations.ts';
import { entriesOf } from '../screening/photoEntries.ts';
import { gradePhoto, settleGrade } from '../screening/photoGrading.ts';
import { photoPage } from '../screening/photoList.ts';
import { asGrader, id, inProject, search, someIds } from './trpc.ts';

export const photoProcedures = {
  worklist: inProject
    .input(
      z.object({
        filter: z.enum(codesOf(PHOTO_FILTERS)),
        sort: z.enum(codesOf(PHOTO_SORTS)),
        search,
        limit: id,
      }),
    )
    .query(({ ctx, input }) => photoPage(ctx.db, input, input.limit, ctx.open.models.version)),

  entries: inProject
    .input(someIds)
    .query(({ ctx, input }) => entriesOf(ctx.db, input, ctx.workstation.settings.grader)),

  viewing: inProject.input(z.array(id)).mutation(({ ctx, input }) => {
    ctx.open.viewing = input;
  }),

  predictedLayers: inProject.input(id).query(({ ctx, input }) => predictedLayers(ctx.db, input)),

  dustSpots: inProject.input(id).query(({ ctx, input }) => dustSpots(ctx.db, input)),

  grade: asGrader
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
  settleGrade: asGrader
    .input(z.object({ photoId: id, seen: z.array(z.string()) }))
    .mutation(({ ctx: { db, grader, open }, input }) => {
      settleGrade(db, input.photoId, grader, input.seen);
      open.lists.photoChanged(input.photoId);
    }),
};
