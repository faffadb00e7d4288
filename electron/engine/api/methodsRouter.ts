import { basename, join } from 'node:path';
import { z } from 'zod';
import { writeStudy } from '../formats/studyFiles.ts';
import { SPREAD_FEATURES } from '../jobs/study/spreadLabels.ts';
import { METHOD_NAMES, METHODS } from '../methods/table.ts';
import { Problem } from '../problem.ts';
import { studyOf } from '../project/studies.ts';
import { id, inProject, router } from './trpc.ts';

const LISTED = 50;
const method = z.enum(METHOD_NAMES);

export const methodsRouter = router({
  list: inProject.query(({ ctx }) =>
    METHOD_NAMES.map((name) => ({ name, title: METHODS[name].title, result: studyOf(ctx.db, name) })),
  ),

  run: inProject.input(z.object({ method, asInPaper: z.boolean() })).mutation(({ ctx, input }) => {
    ctx.open.start({ kind: 'study', ...input });
  }),

  export: inProject
    .input(z.object({ method, parent: z.string() }))
    .mutation(async ({ ctx: { db, open, workstation }, input }) => {
      const out = join(workstation.grants.check(input.parent), `${basename(open.project.folder)} methods`);
      const result = studyOf(db, input.method);
      if (!result) throw new Problem('Run the method first.');
      await writeStudy(out, result);
      return out;
    }),

  stages: inProject
    .input(z.object({ method, photoId: id }))
    .query(({ ctx, input }) => ctx.open.stagesOf(input.method, input.photoId)),

  spread: inProject.input(z.enum(SPREAD_FEATURES)).mutation(({ ctx, input }) => {
    ctx.open.start({ kind: 'spread', features: input });
  }),

  mostSuspect: inProject.query(({ ctx }) => ctx.open.spread?.slice(0, LISTED) ?? null),
});
