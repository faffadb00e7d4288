import { z } from 'zod';
import { EYES } from '../../../shared/screening/eye.ts';
import { localDate } from '../../../shared/screening/outcome.ts';
import { displayName } from '../formats/capture.ts';
import { Problem } from '../problem.ts';
import { audit } from '../project/audit.ts';
import { bookedWithoutPhotos } from '../project/bookings.ts';
import { correctPatient, getPatient, patientsWithOnlyReads } from '../project/patients.ts';
import { visitIdOf } from '../project/visits.ts';
import { erase, erasePatient } from '../screening/erase.ts';
import { consequencesOf, groupByHand } from '../screening/groupByHand.ts';
import { proposals } from '../screening/proposals.ts';
import { setEye } from '../screening/regroup.ts';
import { visitsToTidy } from '../screening/visitList.ts';
import { asGrader, changing, id, inProject, search, shortText } from './trpc.ts';
import { announceWithPhotos } from './visitEvents.ts';

/** More would only be scrolled past; the search finds the rest. */
const TIDIED = 30;
const date = z.iso.date('Enter a whole date, with a four-digit year.').nullable();
const placements = z.array(z.object({ patient: shortText.nullable(), date, photoIds: z.array(id).min(1) }));

const erasing = changing.use(({ ctx, next }) => {
  if (ctx.open.jobs.length > 0)
    throw new Problem('Wait for the jobs that are running, or cancel them, then erase.');
  return next();
});

export const intakeProcedures = {
  setEye: asGrader.input(z.object({ photoId: id, eye: z.enum(EYES) })).mutation(({ ctx, input }) => {
    const { db, grader } = ctx;
    const visitId = visitIdOf(db, input.photoId);
    setEye(db, input.photoId, input.eye);
    audit(db, grader, "Set a photo's eye", visitId);
    announceWithPhotos(ctx, visitId);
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
      booked: bookedWithoutPhotos(db).map((booking) => ({ ...booking, name: displayName(booking.name) })),
      withoutPhotos: patientsWithOnlyReads(db).map((patient) => ({
        ...patient,
        name: displayName(patient.name),
      })),
    };
  }),

  consequences: inProject.input(placements).query(({ ctx, input }) => consequencesOf(ctx.db, input)),

  regroup: changing.input(placements).mutation(({ ctx, input }) => groupByHand(ctx.db, input, ctx.grader)),

  correctPatient: changing
    .input(
      z.object({
        patient: z.string(),
        identifier: shortText,
        name: z.string().trim().normalize().max(200, 'Use at most 200 characters.'),
        birthDate: date,
      }),
    )
    .mutation(({ ctx: { db, grader }, input: { patient, identifier, birthDate, ...input } }) => {
      const known = getPatient(db, patient);
      // An untouched name keeps the parts that its DICOM file gave it.
      const name = input.name === displayName(known.name) ? known.name : input.name || null;
      if (identifier === known.identifier && name === known.name && birthDate === known.birthDate) return;
      if (birthDate && (birthDate < '1900' || birthDate > localDate(Date.now())))
        throw new Problem('That cannot be the date of birth. Check the year.');
      db.transaction(() => {
        correctPatient(db, known, { identifier, name, birthDate });
        audit(db, grader, "Corrected a patient's details");
      })();
    }),

  erase: erasing.input(id).mutation(({ ctx, input }) => erasePatient(ctx.open.project, input, ctx.grader)),

  /** For a patient who has no visit to be found by. */
  eraseByIdentifier: erasing.input(z.string()).mutation(({ ctx: { db, open, grader }, input }) => {
    erase(open.project, { patientId: getPatient(db, input).id, visitId: null }, grader);
  }),
};
