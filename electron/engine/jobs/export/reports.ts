import { join } from 'node:path';
import { localDate } from '../../../../shared/calendar.ts';
import { byKey } from '../../../../shared/layers.ts';
import { EYES } from '../../../../shared/screening/eye.ts';
import { STATUS_NAMES } from '../../../../shared/screening/wording.ts';
import { getPhoto } from '../../project/photos.ts';
import { getVisit, visitIdOf } from '../../project/visits.ts';
import { dueDate, isAmended, needsAmending } from '../../screening/referrals.ts';
import { safeName, type Exporter } from './exporter.ts';
import { writeReferrals } from './tables.ts';

function reports(asDicom: boolean): Exporter {
  return (context) => {
    const {
      project: { db, folder },
      worker,
    } = context;
    const written = new Set<number>();
    return {
      async add(photo) {
        const visit = getVisit(db, visitIdOf(db, photo.id));
        const {
          id,
          patient,
          date,
          standing: { final, round, status },
        } = visit;
        if (!patient || !final) {
          context.leaveOut(
            photo,
            'report',
            patient ? STATUS_NAMES[status].toLowerCase() : 'the visit has no identified patient',
          );
          return [];
        }
        if (needsAmending(visit)) {
          context.leaveOut(
            photo,
            'report',
            'signed as routine, but laser scars now call for a referral',
            final.grader,
          );
          return [];
        }
        const amended = isAmended(visit, final);
        const name = [patient.identifier, date, `visit ${id}`, amended && 'amended']
          .filter(Boolean)
          .join(' ');
        const file = join(asDicom ? 'dicom' : 'reports', `${safeName(name)}.${asDicom ? 'dcm' : 'pdf'}`);
        if (written.has(id)) return [file];
        written.add(id);

        const report = { patient, date, due: dueDate(visit, final), final, round, amended };
        const photos = byKey(EYES, (eye) =>
          visit.fields.filter(({ statedEye }) => statedEye === eye).map((field) => getPhoto(db, field.id)),
        );
        const visitKey = JSON.stringify([visit.key, patient.identifier]);
        const filing = {
          patient,
          date: date ?? localDate(final.madeAt),
          signedAt: final.madeAt,
          visitKey,
          reportKey: visitKey + JSON.stringify(report),
        };
        await worker.run(
          'writeReport',
          folder,
          report,
          photos,
          join(context.folder, file),
          asDicom ? filing : undefined,
        );
        return [file];
      },
      finish: asDicom ? undefined : () => writeReferrals(context),
    };
  };
}

export const exportReports = reports(false);
export const exportDicom = reports(true);
