import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeAction } from '../../../../shared/audit.ts';
import { toCsv, type Cell } from '../../formats/csv.ts';
import { writeSheet } from '../../formats/xlsx.ts';
import { auditTrail } from '../../project/audit.ts';
import { getVisit, visitIdOf } from '../../project/visits.ts';
import { decidedGrade } from '../../screening/photoLabel.ts';
import { REFERRAL_COLUMNS, referralList } from '../../screening/referralList.ts';
import type { ExportContext, Exporter } from './exporter.ts';
import { gradeInForce } from './inForce.ts';

const GRADE_COLUMNS = [
  'file',
  'patient',
  'eye',
  'dr_grade',
  'edema_risk',
  'grader',
  'stage',
  'model_visible',
  'visit_date',
];

type Row = Partial<Record<string, Cell>>;

export async function writeTables(
  folder: string,
  name: string,
  columns: readonly string[],
  rows: Row[],
  note?: string,
): Promise<void> {
  await writeFile(join(folder, `${name}.csv`), toCsv(columns, rows));
  await writeSheet(join(folder, `${name}.xlsx`), columns, rows, note);
}

/** Always of the whole project: a list of some visits would look like a list of all. */
export async function writeReferrals({ project, folder }: ExportContext): Promise<void> {
  const { rows, note, complete } = await referralList(project.db);
  const table = rows.map((row): Row =>
    Object.fromEntries(REFERRAL_COLUMNS.map((column) => [column, row[column]])),
  );
  // A CSV file has no place for a note but a row of its own.
  await writeFile(
    join(folder, 'referrals.csv'),
    toCsv<string>(REFERRAL_COLUMNS, complete ? table : [...table, { status: `INCOMPLETE LIST. ${note}` }]),
  );
  await writeSheet(join(folder, 'referrals.xlsx'), REFERRAL_COLUMNS, table, note);
}

export const exportGrades: Exporter = (context) => {
  const {
    project: { db },
    folder,
    leaveOut,
  } = context;
  const rows: Row[] = [];
  return {
    add(photo) {
      const label = gradeInForce(context, photo);
      if (!label) {
        if (decidedGrade(db, photo.id).passedOver.length === 0)
          leaveOut(photo, 'grade', 'nobody has graded it');
        return [];
      }
      const { patient, date, fields } = getVisit(db, visitIdOf(db, photo.id));
      rows.push({
        file: photo.name,
        patient: patient?.identifier,
        eye: fields.find(({ id }) => id === photo.id)?.statedEye,
        dr_grade: label.verdict,
        edema_risk: label.edemaRisk,
        grader: label.author,
        stage: label.stage,
        model_visible: label.modelVisible ? 'yes' : 'no',
        visit_date: date,
      });
      return ['grades.csv'];
    },
    async finish() {
      await writeTables(folder, 'grades', GRADE_COLUMNS, rows);
      const trail = auditTrail(db)
        .reverse()
        .map(({ at, actor, action, visitId }) => ({
          at,
          actor,
          action: describeAction(action),
          visit: visitId,
        }));
      await writeFile(join(folder, 'audit.csv'), toCsv(['at', 'actor', 'action', 'visit'], trail));
    },
  };
};
