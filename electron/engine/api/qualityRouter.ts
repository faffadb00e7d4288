import { may } from '../../../shared/accounts.ts';
import { MOST_CASES } from '../../../shared/screening/lists.ts';
import { auditTrail } from '../project/audit.ts';
import { dashboard } from '../screening/quality/dashboard.ts';
import { filterSchema } from '../screening/quality/figures.ts';
import { missedDisease, passedVisitOf } from '../screening/quality/missedDisease.ts';
import { signedVisitOf } from '../screening/quality/signedVisits.ts';
import { mapVisits } from '../screening/visitList.ts';
import { permitted, router } from './trpc.ts';
import { visibilityFor } from './withholding.ts';

export const qualityRouter = router({
  /** A grader sees their own work only. */
  dashboard: permitted('screen')
    .input(filterSchema)
    .query(async ({ ctx: { db, person }, input }) => {
      const visits = await mapVisits(db, 'signed', (visit) => signedVisitOf(db, visit));
      if (may(person, 'arbitrate')) return dashboard(visits, input);
      return { ...dashboard(visits, { ...input, grader: person.name }), graders: [] };
    }),

  missedDisease: permitted('arbitrate')
    .input(filterSchema)
    .query(async ({ ctx: { db, person }, input }) => {
      const all = await mapVisits(db, 'all', (visit) => passedVisitOf(db, visit));
      const shown = await visibilityFor(db, person.name).visible(all, ({ photo }) => photo.id);
      const { toReread, ...summary } = missedDisease(shown, input);
      // Those that are done must not crowd out those that are not.
      const listed = toReread
        .toSorted((a, b) => Number(a.reread !== null) - Number(b.reread !== null))
        .slice(0, MOST_CASES);
      return { ...summary, toReread: listed, withheld: shown.length < all.length };
    }),

  auditTrail: permitted('administer').query(({ ctx }) => auditTrail(ctx.db, 200)),
});
