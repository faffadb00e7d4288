import { z } from 'zod';
import { stageFor } from '../../../shared/screening/workflow.ts';
import { Problem } from '../problem.ts';
import { keepUnsignedRead } from '../project/unsignedReads.ts';
import { overrideSchema, unsignedReadSchema, visitReadSchema } from '../project/visitReadSchema.ts';
import { getVisit, hasPhotos } from '../project/visits.ts';
import { overrideOutcome, readsVersion, retractable, sign, takeBack } from '../screening/signing.ts';
import { samePerson } from '../../../shared/people.ts';
import { authorOf, windowOf } from './caller.ts';
import { toEach } from './events.ts';
import { id, personName } from './inputs.ts';
import { authored, permitted } from './trpc.ts';

const onVisit = z.object({ visitId: id, version: z.string() });

export const signingProcedures = {
  /** Takes or renews this window's reservation, or with null gives it up. Returns whether someone else has the visit. */
  reserve: authored('screen')
    .input(id.nullable())
    .mutation(({ ctx, input }) => {
      const { lists } = ctx.open;
      const visit = ctx.session && input !== null ? lists.summaries([input], ctx.person).at(0) : undefined;
      if (visit?.mine) lists.reservations.reserve(windowOf(ctx), visit.id, ctx.grader);
      else lists.reservations.release(windowOf(ctx));
      return { taken: Boolean(visit?.takenBy) };
    }),

  /** Returns whether it was kept. */
  keepUnsigned: permitted('screen')
    .input(onVisit.extend({ grader: personName, unsigned: unsignedReadSchema.nullable() }))
    .mutation(({ ctx, input }) => {
      const grader = authorOf(ctx, input.grader);
      const visit = getVisit(ctx.db, input.visitId);
      // A draft that arrives after its read was signed must not reappear as an amendment.
      if (!input.version.startsWith(readsVersion(visit))) return false;
      keepUnsignedRead(ctx.db, visit, grader, input.unsigned);
      const event = { type: 'unsigned', visitId: visit.id, window: ctx.window } as const;
      ctx.workstation.emit(toEach('screen', ({ name }) => (samePerson(grader, name) ? event : null)));
      return true;
    }),

  sign: authored('screen')
    .input(onVisit.extend({ read: visitReadSchema, override: overrideSchema.nullish() }))
    .mutation(
      ({
        ctx: {
          db,
          open: { lists },
          person,
          grader,
        },
        input,
      }) => {
        const { visitId } = input;
        const { standing } = getVisit(db, visitId);
        // An amendment is never kept waiting: whoever is reading the visit is told that it has changed.
        if (
          lists.reservations.takenFrom(grader).includes(visitId) &&
          stageFor(standing, grader) === standing.status
        )
          throw new Problem(`${lists.reservations.readerOf(visitId) ?? ''} is reading this visit.`);
        sign(db, input, { ...person, name: grader });
        lists.reservations.clear(visitId);
        lists.visitChanged(visitId);
        return lists.view(visitId, person);
      },
    ),

  override: authored('arbitrate')
    .input(onVisit.extend({ override: overrideSchema }))
    .mutation(({ ctx, input }) => {
      overrideOutcome(ctx.db, input, ctx.grader);
      ctx.open.lists.visitChanged(input.visitId);
    }),

  takeBack: authored('screen')
    .input(id)
    .mutation(({ ctx, input }) => {
      const {
        db,
        grader,
        open: { lists },
      } = ctx;
      const { stage } = retractable(getVisit(db, input), grader) ?? {};
      // Photos that have moved since signing carry the signature's warning, so their new visits change too.
      const changed = takeBack(db, input, grader);
      const { status } = getVisit(db, input).standing;
      lists.reservations.clear(input);
      // Or a colleague's screen could move on to it before its grader has corrected their read.
      if (ctx.session && status !== 'signed' && hasPhotos(db, input))
        lists.reservations.reserve(windowOf(ctx), input, grader);
      for (const visitId of changed) lists.visitChanged(visitId);
      return { visit: { id: input, status }, restarted: stage === 'second' };
    }),
};
