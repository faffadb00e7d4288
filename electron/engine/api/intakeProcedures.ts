import { z } from 'zod';
import { localDate } from '../../../shared/calendar.ts';
import { EYES } from '../../../shared/screening/eye.ts';
import { displayName } from '../formats/capture.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import { bookedWithoutPhotos, removeBooking } from '../project/bookings.ts';
import type { Erasure } from '../project/erasure.ts';
import { correctPatient, getPatient, namesakesOf, patientsWithOnlyReads } from '../project/patients.ts';
import { getVisit, visitIdOf } from '../project/visits.ts';
import { erase } from '../screening/erase.ts';
import { consequencesOf, groupByHand } from '../screening/groupByHand.ts';
import { proposals } from '../screening/proposals.ts';
import { setEye } from '../project/placements.ts';
import { visitsToTidy } from '../screening/visitList.ts';
import { noticeTo } from './events.ts';
import { id, search, shortText } from './inputs.ts';
import type { OpenProject } from './openProject.ts';
import { authored, changing, permitted } from './trpc.ts';
import type { Workstation } from './workstation.ts';

/** The most visits that the Intake screen lists; the search finds the rest. */
const TIDIED = 30;
const date = z.iso.date('Enter a whole date, with a four-digit year.').nullable();
const placements = z.array(z.object({ patient: shortText.nullable(), date, photoIds: z.array(id).min(1) }));

const erasing = changing('administer').use(({ ctx, next }) => {
  if (ctx.open.jobs.length > 0)
    throw new Problem('Wait for the jobs that are running, or cancel them, then erase.');
  return next();
});

/** One person can have two records, as when a list is imported again after their identifier was corrected. */
function eraseAndWarn(
  { open: { project }, workstation, grader }: { open: OpenProject; workstation: Workstation; grader: string },
  whom: Erasure,
): void {
  const others = namesakesOf(project.db, whom.patientId).map(({ identifier }) => identifier);
  erase(project, whom, grader);
  const text = `Erased. The same name is still in the project under ${others.join(', ')}. Erase that too if it is the same person.`;
  if (others.length > 0) workstation.emit(noticeTo('administer', { tone: 'result', text }));
}

export const intakeProcedures = {
  setEye: authored('screen')
    .input(z.object({ photoId: id, eye: z.enum(EYES) }))
    .mutation(({ ctx, input }) => {
      const { db, grader } = ctx;
      const visitId = visitIdOf(db, input.photoId);
      setEye(db, input.photoId, input.eye);
      audit(db, grader, { code: 'eyeSet' }, visitId);
      ctx.open.lists.visitChanged(visitId);
    }),

  toConfirm: permitted('screen').query(({ ctx }) => proposals(ctx.db).groups.length),

  intake: permitted('screen')
    .input(search)
    .query(({ ctx: { db, open, person, session }, input }) => {
      if (session) open.sessions.recordView(session, { code: 'viewedIntake' });
      const { groups, photos, more } = proposals(db);
      const waiting = new Set(groups.flatMap(({ photoIds }) => photoIds));
      const proposed = new Set([...waiting].map((photoId) => visitIdOf(db, photoId)));
      const settled = visitsToTidy(db, input, TIDIED + proposed.size + 1).filter(
        (each) => !proposed.has(each),
      );
      return {
        proposals: groups,
        moreProposals: more,
        photos: photos.filter((photo) => waiting.has(photo.id)),
        settled: open.lists.summaries(settled.slice(0, TIDIED), person),
        moreSettled: settled.length > TIDIED,
        booked: bookedWithoutPhotos(db).map((booking) => ({ ...booking, name: displayName(booking.name) })),
        withoutPhotos: patientsWithOnlyReads(db).map((patient) => ({
          ...patient,
          name: displayName(patient.name),
        })),
      };
    }),

  consequences: permitted('screen')
    .input(placements)
    .query(({ ctx, input }) => consequencesOf(ctx.db, input)),

  regroup: changing('screen')
    .input(placements)
    .mutation(({ ctx, input }) => groupByHand(ctx.db, input, ctx.grader)),

  correctPatient: changing('screen')
    .input(
      z.object({
        patient: z.string(),
        identifier: shortText.optional(),
        name: z.string().trim().normalize().max(200, 'Use at most 200 characters.').optional(),
        birthDate: date.optional(),
      }),
    )
    .mutation(({ ctx: { db, grader }, input }) => {
      const known = getPatient(db, input.patient);
      const { identifier = known.identifier, birthDate = known.birthDate } = input;
      // An untouched name keeps the parts that its DICOM file gave it.
      const name = input.name === undefined ? known.name : input.name || null;
      if (identifier === known.identifier && name === known.name && birthDate === known.birthDate) return;
      if (birthDate && (birthDate < '1900' || birthDate > localDate(Date.now())))
        throw new Problem('That cannot be the date of birth. Check the year.');
      db.transaction(() => {
        correctPatient(db, known, { identifier, name, birthDate });
        audit(db, grader, { code: 'patientCorrected' });
      })();
    }),

  removeBooking: changing('screen')
    .input(z.object({ patient: z.string(), date }))
    .mutation(({ ctx: { db, grader }, input }) => {
      removeBooking(db, getPatient(db, input.patient).id, input.date);
      audit(db, grader, { code: 'bookingRemoved' });
    }),

  erase: erasing.input(id).mutation(({ ctx, input }) => {
    eraseAndWarn(ctx, { patientId: getVisit(ctx.db, input).patientId, visitId: input });
  }),

  /** For a patient who has no visit to be found by. */
  eraseByIdentifier: erasing.input(z.string()).mutation(({ ctx, input }) => {
    eraseAndWarn(ctx, { patientId: getPatient(ctx.db, input).id, visitId: null });
  }),
};
