import { join } from 'node:path';
import { z } from 'zod';
import { forgetRefusedFiles, refusedFiles } from '../project/photos.ts';
import { exportProcedures } from './exportProcedures.ts';
import { newFolder } from './newFolder.ts';
import { photoProcedures } from './photoProcedures.ts';
import { scoreProcedures } from './scoreProcedures.ts';
import { inProject, router } from './trpc.ts';

export const projectRouter = router({
  ...photoProcedures,
  ...exportProcedures,
  ...scoreProcedures,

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

  backUp: inProject.input(z.string()).mutation(({ ctx: { open, workstation }, input }) => {
    open.start({ kind: 'backup', out: newFolder(workstation, open, input, 'backup') });
  }),

  check: inProject.mutation(({ ctx }) => {
    ctx.open.start({ kind: 'check' });
  }),
});
