import { join } from 'node:path';
import { z } from 'zod';
import { forgetRefusedFiles, refusedFiles } from '../project/photos.ts';
import { exportProcedures } from './exportProcedures.ts';
import { homeProcedures } from './homeProcedures.ts';
import { newFolder } from './newFolder.ts';
import { photoProcedures } from './photoProcedures.ts';
import { scoreProcedures } from './scoreProcedures.ts';
import { id, inProject, router } from './trpc.ts';
import { discardUploads } from './uploads.ts';

export const projectRouter = router({
  ...homeProcedures,
  ...photoProcedures,
  ...exportProcedures,
  ...scoreProcedures,

  refused: inProject.query(({ ctx }) => refusedFiles(ctx.db)),

  import: inProject.input(z.array(z.string()).min(1)).mutation(({ ctx: { open, workstation }, input }) => {
    open.import(workstation.grantToJob(input));
  }),

  /** For a batch whose copying was cancelled. */
  discardUploads: inProject.input(z.uuid()).mutation(({ ctx: { open }, input }) => {
    discardUploads(open.project, [join(open.uploads, input)]);
  }),

  forgetRefused: inProject.mutation(({ ctx }) => {
    forgetRefusedFiles(ctx.db);
    ctx.workstation.emit({ type: 'refresh' });
  }),

  analyse: inProject.mutation(({ ctx }) => {
    ctx.open.analyse();
  }),

  cancel: inProject.input(id).mutation(({ ctx, input }) => ctx.open.cancel(input)),

  /** How many of the watched folder's files wait for the user, because their import was cancelled or failed. */
  heldBack: inProject.query(({ ctx }) => ctx.open.watch.heldBack),

  importHeldBack: inProject.mutation(({ ctx }) => {
    ctx.open.watch.importHeldBack();
    ctx.workstation.emit({ type: 'refresh' });
  }),

  backUp: inProject.input(z.string()).mutation(({ ctx: { open, workstation }, input }) => {
    open.start({ kind: 'backup', out: newFolder(workstation, open, input, 'backup') });
  }),

  check: inProject.mutation(({ ctx }) => {
    ctx.open.start({ kind: 'check' });
  }),
});
