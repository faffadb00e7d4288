import type { Database } from 'better-sqlite3';
import { COLUMN_LABELS, type Column } from '../../../../shared/columns.ts';
import {
  ENCODINGS,
  SCALES,
  type Encoding,
  type Scale,
  type TableChoices,
} from '../../../../shared/tables.ts';
import type { FoundFile } from '../../formats/folders.ts';
import type { LabelRow, LabelTable, TableReading } from '../../formats/labels.ts';
import { systemEncoding } from '../../formats/text.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { respellPatient } from '../../project/patients.ts';
import { doublyBooked } from '../../project/bookings.ts';
import { policyOf } from '../../project/policy.ts';
import type { JobContext } from '../job.ts';
import type { Intake } from './intake.ts';
import { TableRows } from './tableRows.ts';

/** How a table was read. */
export interface TableReport {
  name: string;
  used: { header: string; column: Column }[];
  notUsed: string[];
  /** Null for Unicode. */
  encoding: Encoding | null;
  /** Null if it has no grades. */
  scale: Scale | null;
}

/** Reads a table with the choices made for it, falling back on those that the project remembers. */
export async function readProjectTable(
  { project, worker, signal }: JobContext,
  file: FoundFile,
  choices: TableChoices,
): Promise<LabelTable | Problem> {
  const { columns, layouts, encoding } = policyOf(project.db);
  const table = await worker
    .run(
      'readLabels',
      file.path,
      { ...choices, encoding: choices.encoding ?? encoding },
      { columns, layouts },
    )
    .catch(keepProblem);
  signal?.throwIfAborted();
  return table;
}

/**
 * The names in a table that was first imported in the wrong code page, each with its right spelling.
 * Unless they are mended, the same patients would now be refused for having two names.
 */
export async function misspeltNames(
  context: JobContext,
  file: FoundFile,
  { encoding, layout, rows }: LabelTable,
  choices: TableChoices,
): Promise<(db: Database) => void> {
  // Only if a person has just chosen an encoding: otherwise the new spelling is no likelier to be right than the old.
  const chosen = encoding !== null && choices.encoding && layout.includes('name');
  const defaults = new Set([systemEncoding(), policyOf(context.project.db).encoding]);
  const misread: LabelRow[] = [];
  for (const other of chosen ? defaults : []) {
    if (!other || other === encoding) continue;
    const table = await readProjectTable(context, file, { ...choices, layout, encoding: other });
    if (!(table instanceof Problem)) table.rows.forEach((row) => misread.push(row));
  }
  const names = new Map(rows.map((row) => [row.line, 'labels' in row ? row.labels.patient?.name : null]));
  return (db) => {
    for (const row of misread) {
      const patient = 'labels' in row ? row.labels.patient : undefined;
      const name = names.get(row.line);
      if (patient && name && name !== patient.name) respellPatient(db, patient, name);
    }
  };
}

function reportOf(name: string, { headers, layout, encoding, scale }: TableReading): TableReport {
  return {
    name,
    used: layout.flatMap((column, at) => (column ? [{ header: headers[at], column }] : [])),
    notUsed: headers.filter((header, at) => header && !layout[at]),
    encoding,
    scale: layout.includes('dr_grade') ? scale : null,
  };
}

export function describeTable({ name, used, notUsed, encoding, scale }: TableReport): string {
  const lines = [
    `Columns used: ${used.map(({ header, column }) => `"${header}" as ${COLUMN_LABELS[column]}`).join(', ')}.`,
    notUsed.length > 0 && `Columns not used: ${notUsed.map((header) => `"${header}"`).join(', ')}.`,
    scale && `Scale of the grades: ${SCALES[scale]}.`,
    encoding &&
      `It is not Unicode, and was read as ${ENCODINGS[encoding]} (${encoding}). If names look wrong, import it again with --encoding.`,
  ];
  return [`Table ${JSON.stringify(name)}`, ...lines.filter(Boolean)].join('\n  ');
}

export async function importLabels(
  intake: Intake,
  files: readonly FoundFile[],
  choicesFor: (file: FoundFile) => TableChoices,
): Promise<void> {
  if (files.length === 0) return;
  const { project, summary } = intake;
  const rows = new TableRows(project.db, intake.index);
  const taken = [];
  const bookedTwice = doublyBooked(project.db);
  for (const file of files) {
    const choices = choicesFor(file);
    if (choices.skip) continue;
    const table = await readProjectTable(intake, file, choices);
    if (table instanceof Problem) {
      intake.refuse(file, table.message);
      continue;
    }
    if (table.fault) {
      const headers = table.headers.slice(0, 20).map((header) => `"${header.slice(0, 40)}"`);
      intake.refuse(
        file,
        table.headers.length > 1 ? `${table.fault} Its headers are ${headers.join(', ')}.` : table.fault,
      );
      continue;
    }
    summary.tables.push(reportOf(file.name, table));
    for (const header of table.unreadGrades)
      intake.refuse(
        file,
        'This column looks like grades, but its header is not known, so no grade was stored. Choose it in the preview, or with --column.',
        `column ${header}`,
      );
    const respell = await misspeltNames(intake, file, table, choices);
    const leftOut = project.db.transaction(() => {
      respell(project.db);
      return rows.add(file, table.rows);
    })();
    taken.push({ file, leftOut });
  }
  project.db.transaction(() => rows.settle())();
  summary.labels += rows.learnt;
  summary.rebooked += Math.max(0, doublyBooked(project.db) - bookedTwice);
  for (const { file, leftOut } of taken) {
    const { entries, count } = leftOut;
    for (const { where, reason } of entries) intake.refuse(file, reason, where);
    summary.unusable += count - entries.length;
  }
}
