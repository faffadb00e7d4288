import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { showsRetina } from '../../../../shared/findings.ts';
import type { Cell } from '../../formats/csv.ts';
import { getVisit, visitIdOf } from '../../project/visits.ts';
import type { Exporter } from './exporter.ts';
import { gradeInForce } from './inForce.ts';
import { writeTables } from './tables.ts';

const COLUMNS = ['file', 'patient', 'eye', 'dr_grade', 'edema_risk', 'grader', 'visit'];

export const exportDeidentified: Exporter = (context) => {
  const {
    project: { db, folder: home },
    worker,
    folder,
    leaveOut,
  } = context;
  // Random and never stored, so that nothing leads back, not even another export.
  const codes = new Map<string, string>();
  const code = (of: string): string => {
    if (!codes.has(of)) codes.set(of, `${of[0]}${randomBytes(6).toString('hex')}`);
    return codes.get(of) ?? '';
  };
  const rows: (Record<string, Cell> & { file: string })[] = [];

  return {
    async add(photo) {
      const visit = getVisit(db, visitIdOf(db, photo.id));
      const field = visit.fields.find(({ id }) => id === photo.id);
      const file = `photos/${code(`f${photo.id}`)}.png`;
      // Anything else could be a face, or a form with a name on it.
      const isRetina = field?.prediction && showsRetina(field.prediction.findings);
      if (!isRetina || !(await worker.run('writeBarePhoto', home, photo, join(folder, file)))) {
        leaveOut(
          photo,
          'photo',
          field?.prediction ? 'not a retina' : 'not analysed yet, so not known to be a retina',
        );
        return [];
      }
      const label = gradeInForce(context, photo);
      rows.push({
        file,
        patient: code(`p${visit.patientId ?? `-${visit.id}`}`),
        eye: field.statedEye,
        dr_grade: label?.verdict,
        edema_risk: label?.edemaRisk,
        grader: label && code(`g${label.author}`),
        visit: code(`v${visit.id}`),
      });
      return [file];
    },
    // In the order of the random names, since the order of import follows the clinic's list.
    finish: () =>
      writeTables(
        folder,
        'deidentified',
        COLUMNS,
        rows.sort((a, b) => a.file.localeCompare(b.file)),
      ),
  };
};
