import { z } from 'zod';
import { VISIT_FILTERS, VISIT_SORTS } from '../../../shared/screening/lists.ts';
import { codesOf } from '../../../shared/words.ts';
import { addLandmark, LANDMARKS } from '../project/landmarks.ts';
import { pointSchema } from '../project/revisionSchema.ts';
import { audit, auditLength, auditTrail } from '../project/audit.ts';
import { policyOf, policySchema, savePolicy } from '../project/policy.ts';
import { keepUnsignedRead } from '../project/unsignedReads.ts';
import { unsignedReadSchema, visitReadSchema } from '../project/visitReadSchema.ts';
import { getVisit } from '../project/visits.ts';
import { dashboard } from '../screening/dashboard.ts';
import { referralList } from '../screening/referralList.ts';
import { readsVersion, retractable, sign, takeBack } from '../screening/signing.ts';
import { viewOf } from '../screening/views.ts';
import { allVisits, visitPage } from '../screening/visitList.ts';
import { intakeProcedures } from './intakeProcedures.ts';
import { summariesOf } from './listUpdates.ts';
import { asGrader, changing, id, inProject, personName, router, search, someIds } from './trpc.ts';

const onVisit = z.object({ visitId: id, version: z.string() });

export const screeningRouter = router({
  ...intakeProcedures,

  visits: inProject
    .input(
      z.object({
        filter: z.enum(codesOf(VISIT_FILTERS)),
        sort: z.enum(codesOf(VISIT_SORTS)),
        search,
        limit: id,
      }),
    )
    .query(({ ctx: { db, workstation }, input }) => ({
      ...visitPage(db, input, input.limit, workstation.settings.grader),
      // Increases with each signature, regrouping and erasure.
      audited: auditLength(db),
    })),

  summaries: inProject
    .input(someIds)
    .query(({ ctx, input }) => summariesOf(ctx.db, input, ctx.workstation.settings.grader)),

  visit: inProject
    .input(id)
    .query(({ ctx: { db, workstation }, input }) =>
      viewOf(db, getVisit(db, input), policyOf(db), workstation.settings.grader),
    ),

  /** The page names the grader: it may still be saving what was entered before the name was changed. Returns whether it was kept. */
  keepUnsigned: inProject
    .input(
      onVisit.extend({
        grader: personName,
        unsigned: unsignedReadSchema.nullable(),
        window: z.string(),
      }),
    )
    .mutation(({ ctx: { db, workstation }, input }) => {
      const visit = getVisit(db, input.visitId);
      // A draft that arrives after its read was signed must not reappear as an amendment.
      if (!input.version.startsWith(readsVersion(visit))) return false;
      keepUnsignedRead(db, visit, input.grader, input.unsigned);
      workstation.emit({ type: 'unsigned', visitId: visit.id, window: input.window });
      return true;
    }),

  sign: asGrader.input(onVisit.extend({ read: visitReadSchema })).mutation(({ ctx, input }) => {
    sign(ctx.db, input.visitId, input.version, input.read, ctx.grader);
    ctx.open.lists.visitChanged(input.visitId);
    return viewOf(ctx.db, getVisit(ctx.db, input.visitId), policyOf(ctx.db), ctx.grader);
  }),

  takeBack: asGrader.input(id).mutation(({ ctx, input }) => {
    const { stage } = retractable(getVisit(ctx.db, input), ctx.grader) ?? {};
    // Photos that have moved since signing carry the signature's warning, so their new visits change too.
    for (const visitId of takeBack(ctx.db, input, ctx.grader)) ctx.open.lists.visitChanged(visitId);
    return {
      visit: { id: input, status: getVisit(ctx.db, input).standing.status },
      restarted: stage === 'second',
    };
  }),

  /** A null point takes the grader's own mark back. */
  moveLandmark: asGrader
    .input(z.object({ photoId: id, kind: z.enum(LANDMARKS), point: pointSchema.nullable() }))
    .mutation(({ ctx: { db, grader, open, workstation }, input: { photoId, ...mark } }) => {
      addLandmark(db, photoId, { ...mark, author: grader });
      open.lists.photoChanged(photoId);
      workstation.emit({ type: 'layers', photoId });
    }),

  referrals: inProject.query(({ ctx }) => referralList(ctx.db, ctx.workstation.settings.grader)),

  quality: inProject.query(async ({ ctx }) => ({
    ...dashboard(ctx.db, await allVisits(ctx.db, 'signed')),
    audit: auditTrail(ctx.db, 200),
  })),

  setPolicy: changing.input(policySchema).mutation(({ ctx: { db, grader }, input }) => {
    savePolicy(db, input);
    const { secondRead, normalsPercent, gradeThenReveal, outcomes } = input;
    const days = Object.values(outcomes).map((row) => row.days);
    audit(db, grader, { code: 'settings', secondRead, normalsPercent, gradeThenReveal, days });
  }),

  watch: changing.input(z.string().nullable()).mutation(({ ctx: { workstation }, input }) => {
    workstation.watch(input === null ? null : workstation.grants.check(input));
  }),
});
