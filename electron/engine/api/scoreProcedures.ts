import { inProject } from './trpc.ts';

export const scoreProcedures = {
  evaluate: inProject.mutation(({ ctx }) => {
    ctx.open.start({ kind: 'evaluate' });
  }),

  evaluation: inProject.query(({ ctx }) => ctx.open.evaluation),
};
