import { withNames } from '../jobs/leftOutWork.ts';
import { changesSince } from '../project/provenance.ts';
import { permitted } from './trpc.ts';
import { shownEvaluation, visibilityFor } from './withholding.ts';

export const scoreProcedures = {
  evaluate: permitted('administer').mutation(({ ctx }) => {
    ctx.open.start({ kind: 'evaluate' });
  }),

  evaluation: permitted('administer').query(async ({ ctx: { db, open, person } }) => {
    const { evaluation, models } = open;
    if (!evaluation) return null;
    return {
      ...(await shownEvaluation(evaluation, visibilityFor(db, person.name))),
      leftOut: withNames(db, evaluation.leftOut),
      outOfDate: changesSince(db, models)(evaluation.provenance),
    };
  }),
};
