import { basename, join } from 'node:path';
import { z } from 'zod';
import { GRADES } from '../../../shared/grading.ts';
import { forgetRefusedFiles, getPhoto, refusedFiles } from '../project/photos.ts';
import { predictedLayers } from '../project/observations.ts';
import { addRead } from '../project/reads.ts';
import { entriesOf } from '../project/worklist.ts';
import { asGrader, id, inProject, router, someIds } from './trpc.ts';
import { EXPORT_FORMATS } from '../project/jobRecords.ts';
import { audit } from '../project/audit.ts';
import { photoPage } from '../screening/photoList.ts';
import type { OpenProject } from './openProject.ts';
import type { Workstation } from './workstation.ts';

/** Named after the project, what goes into it, and the time. */
function newFolder(workstation: Workstation, open: OpenProject, parent: string, what: string): string {
  const time = new Date().toLocaleString('sv').replaceAll(':', '.');
  return join(workstation.grantToJob([parent])[0], `${basename(open.project.folder)} ${what} ${time}`);
}

export const projectRouter = router({
  worklist: inProject
    .input(id)
    .query(({ ctx, input: limit }) => photoPage(ctx.db, limit, ctx.open.models.version)),

  entries: inProject.input(someIds).query(({ ctx, input }) => entriesOf(ctx.db, input)),

  refused: inProject.query(({ ctx }) => refusedFiles(ctx.db)),

  import: inProject.input(z.array(z.string()).min(1)).mutation(({ ctx: { open, workstation }, input }) => {
    open.import(workstation.grantToJob(input));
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
    .input(z.enum(['import', 'analyse', 'export', 'backup', 'check', 'evaluate', 'train', 'study', 'spread']))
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
      const out = newFolder(workstation, open, parent, request.format);
      audit(open.project.db, workstation.settings.grader ?? 'Unnamed', `Exported: ${request.format}`);
      open.start({ kind: 'export', out, ...request });
    }),

  backUp: inProject.input(z.string()).mutation(({ ctx: { open, workstation }, input }) => {
    open.start({ kind: 'backup', out: newFolder(workstation, open, input, 'backup') });
  }),

  check: inProject.mutation(({ ctx }) => {
    ctx.open.start({ kind: 'check' });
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
