import { withNames } from '../jobs/leftOutWork.ts';
import { changesSince } from '../project/provenance.ts';
import { inProject } from './trpc.ts';
import { shownEvaluation, visibilityFor } from './withholding.ts';

export const scoreProcedures = {
  evaluate: inProject.mutation(({ ctx }) => {
    ctx.open.start({ kind: 'evaluate' });
  }),

  evaluation: inProject.query(async ({ ctx: { db, open, workstation } }) => {
    const { evaluation, models } = open;
    if (!evaluation) return null;
    return {
      ...(await shownEvaluation(evaluation, visibilityFor(db, workstation.settings.grader))),
      leftOut: withNames(db, evaluation.leftOut),
      outOfDate: changesSince(db, models)(evaluation.provenance),
    };
  }),
};
