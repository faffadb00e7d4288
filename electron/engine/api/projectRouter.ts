import { basename, join } from 'node:path';
import { z } from 'zod';
import { GRADES } from '../../../shared/grading.ts';
import { forgetRefusedFiles, getPhoto, refusedFiles } from '../project/photos.ts';
import { predictedLayers } from '../project/observations.ts';
import { addRead } from '../project/reads.ts';
import { worklist } from '../project/worklist.ts';
import { asGrader, id, inProject, router } from './trpc.ts';
import { EXPORT_FORMATS } from '../project/jobRecords.ts';
import { audit } from '../project/audit.ts';

export const projectRouter = router({
  worklist: inProject.query(({ ctx: { db } }) => ({
    entries: worklist(db),
    refused: refusedFiles(db),
  })),

  import: inProject.input(z.array(z.string()).min(1)).mutation(({ ctx: { open, workstation }, input }) => {
    open.import(input.map((path) => workstation.grants.check(path)));
  }),

  importUploads: inProject.input(z.uuid()).mutation(({ ctx: { open }, input }) => {
    open.import([join(open.uploads, input)], { staged: true });
  }),

  forgetRefused: inProject.mutation(({ ctx }) => {
    forgetRefusedFiles(ctx.db);
    ctx.workstation.emit({ type: 'refresh' });
  }),

  analyse: inProject.mutation(({ ctx }) => {
    ctx.open.analyse();
  }),

  cancel: inProject
    .input(z.enum(['import', 'analyse', 'export', 'evaluate', 'train', 'study', 'spread']))
    .mutation(({ ctx, input }) => {
      ctx.open.cancel(input);
    }),

  export: inProject
    .input(
      z.object({
        format: z.enum(EXPORT_FORMATS),
        parent: z.string(),
        partial: z.boolean(),
        photoIds: z.array(id).optional(),
      }),
    )
    .mutation(({ ctx: { open, workstation }, input: { parent, ...request } }) => {
      const time = new Date().toLocaleString('sv').replaceAll(':', '.');
      const out = join(
        workstation.grants.check(parent),
        `${basename(open.project.folder)} ${request.format} ${time}`,
      );
      audit(open.project.db, workstation.settings.grader ?? 'Unnamed', `Exported: ${request.format}`);
      open.start({ kind: 'export', out, ...request });
    }),

  evaluate: inProject.mutation(({ ctx }) => {
    ctx.open.start({ kind: 'evaluate' });
  }),

  evaluation: inProject.query(({ ctx }) => ctx.open.evaluation),

  viewing: inProject.input(z.array(id)).mutation(({ ctx, input }) => {
    ctx.open.viewing = input;
  }),

  predictedLayers: inProject.input(id).query(({ ctx, input }) => predictedLayers(ctx.db, input)),

  grade: asGrader
    .input(
      z.object({
        photoId: id,
        verdict: z.literal([...GRADES, 'ungradable', null]),
        modelVisible: z.boolean(),
      }),
    )
    .mutation(({ ctx: { db, grader, open }, input: { photoId, ...read } }) => {
      addRead(db, getPhoto(db, photoId).id, { ...read, grader, stage: 'first', edemaRisk: null });
      open.announce(photoId);
    }),
});
