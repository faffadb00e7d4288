import { z } from 'zod';
import { VISIT_FILTERS, VISIT_SORTS } from '../../../shared/screening/lists.ts';
import { findingsOf } from '../../../shared/screening/protocols/index.ts';
import { codesOf } from '../../../shared/words.ts';
import { addLandmark, LANDMARKS } from '../project/landmarks.ts';
import { pointSchema } from '../project/revisionSchema.ts';
import { audit, auditLength } from '../project/audit.ts';
import { policySchema, savePolicy } from '../project/policy.ts';
import { referralList } from '../screening/referralList.ts';
import { visitPage } from '../screening/visitList.ts';
import { id, search, someIds } from './inputs.ts';
import { intakeProcedures } from './intakeProcedures.ts';
import { signingProcedures } from './signingProcedures.ts';
import { authored, changing, permitted, router } from './trpc.ts';

export const screeningRouter = router({
  ...intakeProcedures,
  ...signingProcedures,

  visits: permitted('screen')
    .input(
      z.object({
        filter: z.enum(codesOf(VISIT_FILTERS)),
        sort: z.enum(codesOf(VISIT_SORTS)),
        search,
        limit: id,
      }),
    )
    .query(({ ctx: { db, open, person }, input }) => ({
      ...visitPage(db, input, input.limit, person, open.lists.reservations.takenFrom(person.name)),
      // Increases with each signature, regrouping and erasure.
      audited: auditLength(db),
    })),

  summaries: permitted('screen')
    .input(someIds)
    .query(({ ctx, input }) => ctx.open.lists.summaries(input, ctx.person)),

  visit: permitted('screen')
    .input(id)
    .query(({ ctx: { open, person, session }, input }) => {
      const view = open.lists.view(input, person);
      if (session) open.sessions.recordView(session, { code: 'viewedVisit' }, input);
      return view;
    }),

  /** A null point takes the grader's own mark back. */
  moveLandmark: authored('screen')
    .input(z.object({ photoId: id, kind: z.enum(LANDMARKS), point: pointSchema.nullable() }))
    .mutation(({ ctx: { db, grader, open, workstation }, input: { photoId, ...mark } }) => {
      addLandmark(db, photoId, { ...mark, author: grader });
      open.lists.photoChanged(photoId);
      workstation.emit({ type: 'layers', photoId });
    }),

  referrals: permitted('screen').query(({ ctx: { db, open, person, session } }) => {
    if (session) open.sessions.recordView(session, { code: 'viewedReferrals' });
    return referralList(db, person.name);
  }),

  setPolicy: changing('administer')
    .input(policySchema)
    .mutation(({ ctx: { db, grader }, input }) => {
      savePolicy(db, input);
      const { secondRead, normalsPercent, gradeThenReveal, protocol, outcomes } = input;
      const days = findingsOf(protocol).map((finding) => outcomes[finding].days);
      audit(db, grader, { code: 'settings', secondRead, normalsPercent, gradeThenReveal, protocol, days });
    }),

  watch: changing('administer')
    .input(z.string().nullable())
    .mutation(({ ctx: { workstation, grants }, input }) => {
      workstation.watch(input === null ? null : grants.check(input));
    }),
});
