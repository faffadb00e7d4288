// What the home page shows, beyond the counts that come with the lists.
import { policyOf } from '../project/policy.ts';
import { countUrgentUnread } from '../project/visitSearch.ts';
import { updateListings } from '../screening/listings.ts';
import { maskProgress } from '../screening/maskProgress.ts';
import { permitted } from './trpc.ts';

export const homeProcedures = {
  /** Null where the project hides the model's answer. */
  urgentUnread: permitted('screen').query(({ ctx: { db } }) => {
    updateListings(db);
    return policyOf(db).gradeThenReveal ? null : countUrgentUnread(db);
  }),

  maskProgress: permitted('annotate').query(({ ctx }) => maskProgress(ctx.db)),
};
