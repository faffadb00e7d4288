import { join } from 'node:path';
import { z } from 'zod';
import { forgetRefusedFiles, refusedFiles } from '../project/photos.ts';
import { demand } from './caller.ts';
import { auditExport, exportProcedures } from './exportProcedures.ts';
import { homeProcedures } from './homeProcedures.ts';
import { id } from './inputs.ts';
import { permissionFor } from './jobKinds.ts';
import { newFolder } from './newFolder.ts';
import { photoProcedures } from './photoProcedures.ts';
import { scoreProcedures } from './scoreProcedures.ts';
import { permitted, router } from './trpc.ts';
import { discardUploads } from './uploads.ts';

export const projectRouter = router({
  ...homeProcedures,
  ...photoProcedures,
  ...exportProcedures,
  ...scoreProcedures,

  refused: permitted('screen').query(({ ctx }) => refusedFiles(ctx.db)),

  import: permitted('screen')
    .input(z.array(z.string()).min(1))
    .mutation(({ ctx: { open, workstation, grants }, input }) => {
      open.import(workstation.grantToJob(input, grants));
    }),

  /** For a batch whose copying was cancelled. */
  discardUploads: permitted('screen')
    .input(z.uuid())
    .mutation(({ ctx: { open }, input }) => {
      discardUploads(open.project, [join(open.uploads, input)]);
    }),

  forgetRefused: permitted('screen').mutation(({ ctx }) => {
    forgetRefusedFiles(ctx.db);
    ctx.workstation.emit({ type: 'refresh' });
  }),

  analyse: permitted('annotate').mutation(({ ctx }) => {
    ctx.open.analyse();
  }),

  cancel: permitted('annotate')
    .input(id)
    .mutation(({ ctx: { open, person }, input }) => {
      const job = open.jobs.find(({ id }) => id === input);
      if (job) demand(person, permissionFor(job));
      open.cancel(input);
    }),

  /** How many of the watched folder's files wait for the user, because their import was cancelled or failed. */
  heldBack: permitted('screen').query(({ ctx }) => ctx.open.watch.heldBack),

  importHeldBack: permitted('screen').mutation(({ ctx }) => {
    ctx.open.watch.importHeldBack();
    ctx.workstation.emit({ type: 'refresh' });
  }),

  backUp: permitted('administer')
    .input(z.string())
    .mutation(({ ctx, input }) => {
      const out = newFolder(ctx, input, 'backup');
      auditExport(ctx, 'backup');
      ctx.open.start({ kind: 'backup', out });
    }),

  check: permitted('administer').mutation(({ ctx }) => {
    ctx.open.start({ kind: 'check' });
  }),
});
