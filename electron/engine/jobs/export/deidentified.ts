import { randomBytes } from 'node:crypto';
import { join, sep } from 'node:path';
import type { Database } from 'better-sqlite3';
import { showsRetina } from '../../../../shared/findings.ts';
import type { Cell } from '../../formats/csv.ts';
import type { Doubt } from '../../imaging/aperture.ts';
import { fieldOf, getVisit, visitIdOf } from '../../project/visits.ts';
import { isWithheld } from '../../project/withheldPhotos.ts';
import { exportStems, type ExportContext, type Exporter } from './exporter.ts';
import { gradeInForce } from './inForce.ts';
import { writeTables } from './tables.ts';

const COLUMNS = ['file', 'patient', 'eye', 'dr_grade', 'edema_risk', 'grader', 'visit'];

export const DOUBTS: Record<Doubt, string> = {
  'no rim': 'the rim of the camera’s aperture is not clear, so text could remain',
  'several pictures': 'it shows more than one picture',
  'marks at the rim': 'something is drawn or written across the rim of the retina',
};

export const WITHHELD = 'unticked on a contact sheet';

/** Anything but a retina could be a face, or a form with a name on it. */
export function whyNotRetina(db: Database, photoId: number): string | null {
  const { prediction } = fieldOf(db, photoId) ?? {};
  if (!prediction) return 'not analysed yet, so not known to be a retina';
  return showsRetina(prediction.findings) ? null : 'not a retina';
}

/** Every photo, whether or not it has masks or a grade. */
export const exportPhotos: Exporter = ({ photos, writePhoto }) => {
  const stemOf = exportStems(photos);
  return {
    async add(photo) {
      const file = await writePhoto(photo, `photos/${stemOf(photo)}`);
      return file ? [file] : [];
    },
  };
};

/** The same export with codes for names, each photo cut to its aperture, and a table of who shares a code. */
export function deidentified(exporter: Exporter, passedIds?: number[]): Exporter {
  const passed = passedIds && new Set(passedIds);
  return (context) => {
    const { project, worker, folder, leaveOut } = context;
    // Random and never stored, so that nothing leads back, not even another export.
    const codes = new Map<string, string>();
    const code = (of: string): string => {
      if (!codes.has(of)) codes.set(of, `${of[0]}${randomBytes(6).toString('hex')}`);
      return codes.get(of) ?? '';
    };
    const writePhoto: ExportContext['writePhoto'] = async (photo, stem) => {
      const file = `${stem}.png`;
      let reason = isWithheld(project.db, photo.id) ? WITHHELD : whyNotRetina(project.db, photo.id);
      if (passed && !passed.has(photo.id)) reason ??= 'not passed on the contact sheet';
      const doubt =
        !reason && (await worker.run('writeDeidentified', project.folder, photo, join(folder, file)));
      if (doubt) reason = DOUBTS[doubt];
      if (reason) leaveOut(photo, 'photo', reason);
      return reason ? null : file;
    };
    const photos = context.photos.map((photo) => ({ ...photo, name: `${code(`f${photo.id}`)}.png` }));
    const { add, finish } = exporter({ ...context, photos, writePhoto });
    const rows: Record<string, Cell>[] = [];

    return {
      async add(photo) {
        const files = await add(photo);
        if (files.length === 0) return files;
        const visit = getVisit(project.db, visitIdOf(project.db, photo.id));
        const label = gradeInForce(context, photo);
        for (const file of files)
          rows.push({
            file: file.replaceAll(sep, '/'),
            patient: code(`p${visit.patientId ?? `-${visit.id}`}`),
            eye: visit.fields.find(({ id }) => id === photo.id)?.statedEye,
            dr_grade: label?.verdict,
            edema_risk: label?.edemaRisk,
            grader: label && code(`g${label.author}`),
            visit: code(`v${visit.id}`),
          });
        return files;
      },
      async finish() {
        await finish?.();
        await writeTables(folder, 'deidentified', COLUMNS, rows);
      },
    };
  };
}
