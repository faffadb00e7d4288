import { join } from 'node:path';
import { localDate } from '../../../../shared/calendar.ts';
import { RECIPIENTS } from '../../../../shared/letters/texts.ts';
import type { Report } from '../../formats/pdf/report.ts';
import type { PhotoRecord } from '../../project/photos.ts';
import { stationeryOf } from '../../project/stationery.ts';
import { getVisit, visitIdOf, type Visit } from '../../project/visits.ts';
import {
  markSent,
  reportOf,
  sourcesOf,
  unsentLetters,
  written,
  type Written,
} from '../../screening/letters.ts';
import { safeName, type ExportContext, type Exporter } from './exporter.ts';
import { writeReferrals } from './tables.ts';

const stemOf = ({ id }: Visit, { patient, date, amended }: Report): string =>
  safeName([patient.identifier, date, `visit ${id}`, amended && 'amended'].filter(Boolean).join(' '));

/** Has `write` called once for each visit that has a report. It returns the files that it wrote. */
function byVisit(
  context: ExportContext,
  what: string,
  write: (visit: Visit, report: Report) => Promise<string[]>,
): (photo: PhotoRecord) => Promise<string[]> {
  const { db } = context.project;
  const files = new Map<number, string[]>();
  return async (photo) => {
    const visit = getVisit(db, visitIdOf(db, photo.id));
    const report = reportOf(visit);
    if (typeof report === 'string')
      context.leaveOut(photo, what, report, visit.patient ? visit.standing.final?.grader : undefined);
    else if (!files.has(visit.id)) files.set(visit.id, await write(visit, report));
    return files.get(visit.id) ?? [];
  };
}

function reports(asDicom: boolean): Exporter {
  return (context) => ({
    add: byVisit(context, 'report', async (visit, report) => {
      const { patient, date, final } = report;
      const file = join(asDicom ? 'dicom' : 'reports', `${stemOf(visit, report)}.${asDicom ? 'dcm' : 'pdf'}`);
      const visitKey = JSON.stringify([visit.key, patient.identifier]);
      const filing = {
        patient,
        date: date ?? localDate(final.madeAt),
        signedAt: final.madeAt,
        visitKey,
        reportKey: visitKey + JSON.stringify(report),
      };
      const path = join(context.folder, file);
      await context.worker.run(
        'writeDocument',
        sourcesOf(context.project, visit),
        { recipient: null, report },
        path,
        asDicom ? filing : undefined,
      );
      return [file];
    }),
    finish: asDicom ? undefined : () => writeReferrals(context),
  });
}

export const exportReports = reports(false);
export const exportDicom = reports(true);

export const exportLetters: Exporter = (context) => {
  const { project, worker, actor = 'Unnamed' } = context;
  const { recipients } = stationeryOf(project.db);
  const letters: Written[] = [];
  return {
    add: byVisit(context, 'letters', async (visit) => {
      const files = [];
      for (const letter of unsentLetters(project.db, visit.id, recipients)) {
        const file = join(
          'letters',
          RECIPIENTS[letter.recipient].toLowerCase(),
          `${stemOf(visit, letter.report)}.pdf`,
        );
        await worker.run('writeDocument', sourcesOf(project, visit), letter, join(context.folder, file));
        letters.push(written(visit.id, letter));
        files.push(file);
      }
      return files;
    }),
    // After a crash before this, the next batch repeats these letters, which is better than losing them.
    delivered: () => markSent(project.db, letters, actor),
  };
};
