import { z } from 'zod';
import { GRADES } from '../../../shared/grading.ts';
import { ACUITIES, DISEASE_KEYS, EYES, FEATURE_KEYS } from '../../../shared/screening/eye.ts';
import { displayName } from '../formats/capture.ts';
import { Problem } from '../problem.ts';
import { audit, auditLength, auditTrail } from '../project/audit.ts';
import { bookedWithoutPhotos, knownPatients } from '../project/patients.ts';
import { policyOf, policySchema, savePolicy } from '../project/policy.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';
import { dashboard } from '../screening/dashboard.ts';
import { erasePatient } from '../screening/erase.ts';
import { referralList } from '../screening/referralList.ts';
import { placeInVisit, setEye } from '../screening/regroup.ts';
import { sign, takeBack } from '../screening/signing.ts';
import { viewOf } from '../screening/views.ts';
import { asGrader, id, inProject, router, shortText, someIds } from './trpc.ts';
import { proposals } from '../screening/proposals.ts';
import { allVisits, visitPage, visitsToTidy } from '../screening/visitList.ts';
import { LONGEST_SEARCH, VISIT_FILTERS, VISIT_SORTS } from '../../../shared/screening/lists.ts';

const words = (most: number): z.ZodString => z.string().trim().max(most, `Use at most ${most} characters.`);
const search = words(LONGEST_SEARCH);
/** More would only be scrolled past; the search finds the rest. */
const TIDIED = 30;
const eyeRead = z.object({
  view: z.enum(['gradable', 'ungradable', 'missing']),
  missingReason: words(100),
  features: z.array(z.enum(FEATURE_KEYS)),
  typedGrade: z.literal([...GRADES, null]),
  acuity: z.enum(ACUITIES).nullable(),
  diseases: z.array(z.enum(DISEASE_KEYS)),
});
const visitRead = z.object({
  eyes: z.record(z.enum(EYES), eyeRead),
  otherReferral: words(200),
  note: words(1000),
});
const group = z.object({
  patient: shortText.nullable(),
  date: z.iso.date().nullable(),
  photoIds: z.array(id).min(1),
});

/** For changes that any number of visits may show. */
const changing = asGrader.use(async ({ ctx, next }) => {
  const result = await next();
  ctx.workstation.emit({ type: 'refresh' });
  return result;
});

export const screeningRouter = router({
  visits: inProject
    .input(z.object({ filter: z.enum(VISIT_FILTERS), sort: z.enum(VISIT_SORTS), search, limit: id }))
    .query(({ ctx: { db, workstation }, input }) => ({
      ...visitPage(db, input, input.limit, workstation.settings.grader),
      // Each signature, regrouping and erasure moves it on.
      audited: auditLength(db),
    })),

  summaries: inProject.input(someIds).query(({ ctx, input }) => ctx.open.summariesOf(input)),

  visit: inProject
    .input(id)
    .query(({ ctx: { db, workstation }, input }) =>
      viewOf(db, getVisit(db, input), policyOf(db), workstation.settings.grader),
    ),

  sign: asGrader
    .input(z.object({ visitId: id, version: z.string(), read: visitRead }))
    .mutation(({ ctx, input }) => {
      sign(ctx.db, input.visitId, input.version, input.read, ctx.grader);
      ctx.open.announceVisit(input.visitId);
      return viewOf(ctx.db, getVisit(ctx.db, input.visitId), policyOf(ctx.db), ctx.grader);
    }),

  takeBack: asGrader.input(id).mutation(({ ctx, input }) => {
    takeBack(ctx.db, input, ctx.grader);
    ctx.open.announceVisit(input);
  }),

  setEye: asGrader
    .input(z.object({ photoId: id, eye: z.enum(EYES) }))
    .mutation(({ ctx: { db, grader, open }, input }) => {
      const visitId = visitIdOf(db, input.photoId);
      setEye(db, input.photoId, input.eye);
      audit(db, grader, "Set a photo's eye", visitId);
      open.announceVisit(visitId);
    }),

  toConfirm: inProject.query(({ ctx }) => proposals(ctx.db).groups.length),

  intake: inProject.input(search).query(({ ctx: { db, open }, input }) => {
    const { groups, photos, more } = proposals(db);
    const waiting = new Set(groups.flatMap(({ photoIds }) => photoIds));
    const proposed = new Set([...waiting].map((photoId) => visitIdOf(db, photoId)));
    const settled = visitsToTidy(db, input, TIDIED + proposed.size + 1).filter((each) => !proposed.has(each));
    return {
      proposals: groups,
      moreProposals: more,
      photos: photos.filter((photo) => waiting.has(photo.id)),
      settled: open.summariesOf(settled.slice(0, TIDIED)),
      moreSettled: settled.length > TIDIED,
      booked: bookedWithoutPhotos(db).map(({ identifier, name, date }) => ({
        identifier,
        name: displayName(name),
        date,
      })),
    };
  }),

  knownPatients: inProject
    .input(z.object({ identifiers: z.array(z.string()), besides: z.array(id) }))
    .query(({ ctx, input }) => knownPatients(ctx.db, input.identifiers, input.besides)),

  regroup: changing.input(z.array(group)).mutation(({ ctx: { db, grader }, input }) => {
    db.transaction(() => {
      for (const { patient, date, photoIds } of input) {
        placeInVisit(
          db,
          photoIds,
          patient === null ? null : { identifier: patient, name: null, birthDate: null },
          date,
          grader,
        );
      }
    })();
  }),

  erase: changing.input(id).mutation(({ ctx: { open, grader }, input }) => {
    if (open.jobs.length > 0)
      throw new Problem('Wait for the jobs that are running, or cancel them, then erase.');
    erasePatient(open.project, input, grader);
  }),

  referrals: inProject.query(({ ctx }) => referralList(ctx.db)),

  quality: inProject.query(async ({ ctx }) => ({
    ...dashboard(await allVisits(ctx.db, 'signed')),
    audit: auditTrail(ctx.db, 200),
  })),

  setPolicy: changing.input(policySchema).mutation(({ ctx: { db, grader }, input }) => {
    savePolicy(db, input);
    const { secondRead, normalsPercent, gradeThenReveal, outcomes } = input;
    const days = Object.values(outcomes)
      .map((row) => row.days)
      .join(', ');
    const second = secondRead ? `on, with ${normalsPercent}% of the rest` : 'off';
    audit(
      db,
      grader,
      `Changed the settings: second read ${second}; grade-then-reveal ${gradeThenReveal ? 'on' : 'off'}; days ${days}`,
    );
  }),

  watch: changing.input(z.string().nullable()).mutation(({ ctx: { workstation }, input }) => {
    workstation.watch(input === null ? null : workstation.grants.check(input));
  }),
});
