// Label and patient tables: how one is understood, and what each of its rows says.
import { basename } from 'node:path';
import { byKey } from '../../../shared/layers.ts';
import type { Verdict } from '../../../shared/reads.ts';
import type { Encoding, Layout, Scale, TableChoices } from '../../../shared/tables.ts';
import { keepProblem, Problem } from '../problem.ts';
import { gradeWords, wordOf } from './cellWords.ts';
import { dateReader, needsOrder } from './dates.ts';
import { labelsIn, unescaped, type Cells, type Labels, type RowRules } from './labelRow.ts';
import { layoutByHeaders, layoutFault, rememberedLayout, suffices, type KnownHeaders } from './layout.ts';
import { noteFinder, shapeFault } from './strayRows.ts';
import { folded, readTable, tidy, type Table } from './table.ts';

const SAMPLE_ROWS = 6;
const MOST_GRADE_VALUES = 12;

export type LabelRow = { line: number } & ({ photo: string | null; labels: Labels } | { problem: string });

/** How a table was understood, for a person to check. */
export interface TableReading {
  headers: string[];
  layout: Layout;
  /** Null for Unicode. */
  encoding: Encoding | null;
  sheet: string | null;
  sheets: string[];
  hasTabs: boolean;
  scale: Scale;
  /** The different values in the grade's column, and what each counts as. */
  grades: { value: string; verdict: Verdict | null }[];
  /** Whether some date could be read with its day or its month first. */
  datesNeedOrder: boolean;
  /** The first rows, as they are written. */
  sample: { line: number; cells: string[] }[];
  /** Headers that were not read, over values that look like grades. */
  unreadGrades: string[];
  /** Why no row could be read. */
  fault: string | null;
}

export type LabelTable = TableReading & { rows: LabelRow[] };

function valuesIn({ rows }: Table, at: number): string[] {
  const values = new Map<string, string>();
  for (const { cells } of at < 0 ? [] : rows) {
    const cell = tidy(cells.at(at) ?? '');
    if (cell && !values.has(wordOf(cell))) values.set(wordOf(cell), cell);
    if (values.size >= MOST_GRADE_VALUES) break;
  }
  return [...values.values()].sort();
}

function unreadGrades(table: Table, headers: string[], layout: Layout): string[] {
  if (layout.includes('dr_grade') || !layout.includes('file')) return [];
  const icdr = gradeWords('icdr');
  return headers.filter((header, at) => {
    if (layout[at] || !header) return false;
    const words = valuesIn(table, at).map(wordOf);
    // Columns of 0, 1 and 2 alone, such as a sex or a field's number, are too common to be worth a warning.
    const likeGrades = words.every((word) => icdr.has(word)) && words.some((word) => !/^[012]$/.test(word));
    return likeGrades || (words.length > 0 && /grade(?![rd])|severity|retinopathy|icdr|^dr$/i.test(header));
  });
}

function tableFault(path: string, table: Table, headers: string[], layout: Layout): string | null {
  if (table.likelySheets.length > 1)
    return `Several sheets hold such a table: ${table.likelySheets.join(', ')}. Choose one in the preview, or with --sheet.`;
  const fault = layoutFault(headers, layout);
  if (fault) return fault;
  if (table.rows.length === 0) return 'The table has no rows below its header.';
  if (layout.includes('x') && !/fovea|disc|_od_/i.test(basename(path)))
    return 'The table holds positions, but its name does not say "fovea" or "disc".';
  return null;
}

function labelRows(table: Table, layout: Layout, named: Cells[], rules: RowRules): LabelRow[] {
  const isNote = layout.includes('file') ? undefined : noteFinder(named);
  return table.rows.map((row, i) => {
    const { line } = row;
    const cells = named[i];
    try {
      const fault = shapeFault(row, table, layout);
      if (fault) throw new Problem(fault);
      if (isNote?.(cells))
        throw new Problem(`"${cells.patient ?? ''}" reads as a total or a note, not as a patient.`);
      return { line, photo: cells.file ? unescaped(cells.file) : null, labels: labelsIn(cells, rules) };
    } catch (error) {
      return { line, problem: keepProblem(error).message };
    }
  });
}

export async function readLabels(
  path: string,
  choices: TableChoices = {},
  known: KnownHeaders = {},
): Promise<LabelTable> {
  const likeness = (cells: string[]): number => {
    if (rememberedLayout(cells, known)) return Number.MAX_SAFE_INTEGER;
    const layout = layoutByHeaders(cells, known);
    return suffices(layout) ? layout.filter(Boolean).length : 0;
  };
  const table = await readTable(path, likeness, choices);
  const headers = table.header.cells.map(tidy);
  const chosen = choices.layout ?? rememberedLayout(headers, known);
  const heeded = headers.map((header) =>
    choices.ignore?.map(folded).includes(folded(header)) ? '' : header,
  );
  const layout = chosen
    ? headers.map((header, at) => (heeded[at] === header && chosen.at(at)) || null)
    : layoutByHeaders(heeded, known);
  const used = layout.flatMap((column, at) => (column ? [{ column, at }] : []));
  const named = table.rows.map(({ cells }): Cells =>
    Object.fromEntries(used.map(({ column, at }) => [column, tidy(cells.at(at) ?? '')])),
  );

  // Messidor's own tables are known by this column. Their other headers are IDRiD's too.
  const scale =
    choices.scale ?? (headers.map(folded).includes('ophthalmologicdepartment') ? 'messidor' : 'icdr');
  const grades = gradeWords(scale, choices.grades);
  const dateCells = byKey(['date', 'birth_date'], (column) => named.flatMap((cells) => cells[column] || []));
  const dates = byKey(['date', 'birth_date'], (column) => dateReader(dateCells[column], choices.dates));
  const landmark = /fovea/i.test(basename(path)) ? 'fovea' : 'disc';
  const fault = tableFault(path, table, headers, layout);
  return {
    headers,
    layout,
    encoding: table.encoding,
    sheet: table.likelySheets.length > 1 ? null : table.sheet,
    sheets: table.sheets,
    hasTabs: table.separator === '\t',
    scale,
    grades: valuesIn(table, layout.indexOf('dr_grade')).map((value) => ({
      value,
      verdict: grades.get(wordOf(value)) ?? null,
    })),
    datesNeedOrder: Object.values(dateCells).some((cells) => cells.some(needsOrder)),
    sample: table.rows
      .slice(0, SAMPLE_ROWS)
      .map(({ line, cells }) => ({ line, cells: headers.map((_, at) => tidy(cells.at(at) ?? '')) })),
    unreadGrades: chosen ? [] : unreadGrades(table, heeded, layout),
    fault,
    rows: fault ? [] : labelRows(table, layout, named, { dates, scale, grades, landmark }),
  };
}
