import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { RECIPIENT_KEYS, type Stationery } from '../../../shared/letters/texts.ts';
import { isUrgent } from '../../../shared/screening/outcome.ts';
import { displayName } from '../formats/capture.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import {
  countUnsentLetters,
  deleteLetters,
  latestMailings,
  visitsAwaitingLetters,
} from '../project/letters.ts';
import { saveStationery, stationeryOf, stationerySchema } from '../project/stationery.ts';
import { getVisit } from '../project/visits.ts';
import {
  lettersDue,
  markSent,
  reportOf,
  sourcesOf,
  unsentLetters,
  written,
  type Written,
} from '../screening/letters.ts';
import { updateListings } from '../screening/listings.ts';
import { demand } from './caller.ts';
import { auditExport } from './exportProcedures.ts';
import { id } from './inputs.ts';
import { authored, changing, permitted, router } from './trpc.ts';

const LISTED = 100;
const MAILINGS_LISTED = 10;
/** A picture of 5 MB, in base64. */
const LONGEST_LOGO = 6_700_000;
const recipient = z.enum(RECIPIENT_KEYS);

export const lettersRouter = router({
  waiting: permitted('screen').query(({ ctx: { db } }) => {
    updateListings(db);
    const { recipients, letterhead } = stationeryOf(db);
    const visits = visitsAwaitingLetters(db, recipients, LISTED).map((visitId) => {
      const letters = unsentLetters(db, visitId, recipients);
      const { patient, due, final } = letters[0].report;
      return {
        visitId,
        patient: `${patient.identifier} ${displayName(patient.name)}`.trim(),
        outcome: final.outcome.outcome,
        urgent: isUrgent(final.outcome),
        due,
        letters: letters.map((each) => ({ recipient: each.recipient, amended: each.report.amended })),
      };
    });
    return {
      visits,
      count: countUnsentLetters(db, recipients),
      mailings: latestMailings(db, MAILINGS_LISTED),
      hasLetterhead: letterhead !== '',
    };
  }),

  ofVisit: permitted('screen')
    .input(id)
    .query(({ ctx: { db }, input }) =>
      lettersDue(db, getVisit(db, input)).map((letter) => ({ ...written(input, letter), sent: letter.sent })),
    ),

  /** A PDF in base64: a letter or, with no recipient, the report. */
  pdf: permitted('screen')
    .input(z.object({ visitId: id, recipient: recipient.nullable() }))
    .query(async ({ ctx: { db, open, session }, input }) => {
      const visit = getVisit(db, input.visitId);
      const report = reportOf(visit);
      if (typeof report === 'string') throw new Problem(`This visit has no report or letters: ${report}.`);
      const letter = lettersDue(db, visit).find((each) => each.recipient === input.recipient);
      if (input.recipient && !letter)
        throw new Problem('This visit is not referred, so it has no letter to the eye clinic.');
      if (session) open.sessions.recordView(session, { code: 'viewedLetter' }, visit.id);
      const pdf = await open.forScreen.worker.run(
        'documentPdf',
        sourcesOf(open.project, visit),
        letter ?? { recipient: null, report },
      );
      return { pdf: Buffer.from(pdf).toString('base64'), digest: letter?.digest ?? null };
    }),

  /** For the audit trail. The page has the PDF already. */
  notePrinted: permitted('screen')
    .input(id)
    .mutation(({ ctx, input }) => auditExport(ctx, 'one letter or report', input)),

  markSent: authored('screen')
    .input(z.object({ visitId: id, recipient, digest: z.string() }))
    .mutation(({ ctx: { db, open, grader }, input: { visitId, ...shown } }) => {
      const letter = lettersDue(db, getVisit(db, visitId)).find((each) => each.recipient === shown.recipient);
      if (letter?.digest !== shown.digest)
        throw new Problem('This visit has changed since the letter was shown. Open the letter again.');
      markSent(db, [written(visitId, letter)], grader);
      open.lists.visitChanged(visitId);
    }),

  /** For letters that went out some other way. `count` is how many the page showed. */
  markAllSent: changing('administer')
    .input(z.int())
    .mutation(async ({ ctx: { db, grader }, input: count }) => {
      updateListings(db);
      const { recipients } = stationeryOf(db);
      const letters: Written[] = [];
      for (const [i, visitId] of visitsAwaitingLetters(db, recipients).entries()) {
        if (i % 50 === 49) await setImmediate();
        letters.push(...unsentLetters(db, visitId, recipients).map((letter) => written(visitId, letter)));
      }
      if (letters.length !== count)
        throw new Problem('The letters that wait have just changed. Look at them again.');
      markSent(db, letters, grader);
    }),

  /** Makes one letter wait again, or a whole mailing. */
  putBack: changing('screen')
    .input(z.object({ sentAt: z.string(), only: z.object({ visitId: id, recipient }).nullable() }))
    .mutation(({ ctx: { db, grader, person }, input: { sentAt, only } }) => {
      if (!only) demand(person, 'administer');
      db.transaction(() => {
        const letters = deleteLetters(db, sentAt, only);
        if (letters > 0) audit(db, grader, { code: 'lettersPutBack', letters }, only?.visitId);
      })();
    }),

  stationery: permitted('administer').query(({ ctx }) => stationeryOf(ctx.db)),

  setStationery: changing('administer')
    .input(
      stationerySchema.extend({
        logo: z.string().max(LONGEST_LOGO, 'A logo can be 5 MB at most.').default(''),
      }),
    )
    .mutation(async ({ ctx: { db, open, grader }, input }) => {
      const logo = input.logo && (await open.forScreen.worker.run('asLogo', input.logo));
      saveStationery(db, { ...input, logo } satisfies Stationery);
      audit(db, grader, { code: 'stationery' });
    }),
});
