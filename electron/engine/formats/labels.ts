// Label and patient tables: what a row says about the photo that it names or, naming none, whom it books.
import { basename } from 'node:path';
import type { Point } from '../../../shared/geometry.ts';
import type { EdemaRisk } from '../../../shared/grading.ts';
import type { Verdict } from '../../../shared/reads.ts';
import { keepProblem, Problem } from '../problem.ts';
import type { Split } from './datasets/place.ts';
import { folded, readTable, type TableRow } from './table.ts';
import {
  COLUMN_KEYS,
  COLUMNS,
  FACTS,
  type Column,
  type ColumnNames,
  type Facts,
} from '../../../shared/columns.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Patient } from './capture.ts';
import { dateReader } from './dates.ts';
import { dayAndTime, readTime } from './times.ts';
import { byKey } from '../../../shared/layers.ts';

const words = <T>(meanings: [T, string][]): Map<string, T> =>
  new Map(meanings.flatMap(([value, names]) => names.split(' ').map((name) => [name, value] as const)));

const GRADE_WORDS = words<Verdict>([
  [0, '0 none nodr noretinopathy noretinopathyseen noapparentretinopathy'],
  [1, '1 mild mildnpdr milddr'],
  [2, '2 moderate moderatenpdr moderatedr'],
  [3, '3 severe severenpdr severedr'],
  [4, '4 proliferative pdr proliferativedr proliferatedr'],
  ['ungradable', 'u ungradable ungradeable'],
]);
const EDEMA_WORDS = words<EdemaRisk>([
  [0, '0'],
  [1, '1'],
  [2, '2'],
]);
const SPLIT_WORDS = words<Split>([
  ['train', 'train training'],
  ['validation', 'val valid validation'],
  ['test', 'test testing'],
]);

const YES_OR_NO = words([
  [true, '1 yes y true'],
  [false, '0 no n false'],
]);
const EYE_WORDS = words<Eye>([
  ['right', 'right r od re righteye'],
  ['left', 'left l os le lefteye'],
]);

export interface Labels {
  patient?: Patient;
  date?: string;
  /** HH:MM, in a list of bookings. */
  time?: string;
  eye?: Eye;
  grade?: { verdict: Verdict; edemaRisk: EdemaRisk | null };
  facts?: Facts;
  split?: Split;
  disc?: Point;
  fovea?: Point;
}

export type LabelRow = { line: number } & ({ photo: string | null; labels: Labels } | { problem: string });

function numberIn(cell: string): number {
  return /^-?\d+([.,]\d+)?(e[+-]?\d+)?$/i.test(cell) ? Number(cell.replace(',', '.')) : NaN;
}

function meaningOf<T>(cell: string | undefined, meanings: Map<string, T>, what: string): T | undefined {
  if (!cell) return undefined;
  // A spreadsheet writes 2 as 2.0 or 2,00. Folding would also make -1 into 1, so digits are never folded.
  const meaning = meanings.get(/\d/.test(cell) ? String(numberIn(cell)) : folded(cell));
  if (meaning === undefined) throw new Problem(`"${cell}" is not ${what}.`);
  return meaning;
}

type Cells = TableRow<Column | 'model'>['cells'];
type Dates = Record<'date' | 'birth_date', (cell: string) => string>;

/** Our own tables put an apostrophe before text that a spreadsheet would run. */
const unescaped = (cell: string): string => cell.replace(/^'(?=[=+\-@])/, '');

function identityIn(cells: Cells, dates: Dates): Labels {
  const eye = meaningOf(cells.eye, EYE_WORDS, 'an eye (left or right)');
  if (!cells.patient) return { eye };
  if (/^\d[.,]\d+e\+\d+$/i.test(cells.patient))
    throw new Problem(
      `A spreadsheet has rounded the identifier to ${cells.patient}. Format the column as text.`,
    );
  const birthDate = cells.birth_date ? dates.birth_date(cells.birth_date) : null;
  const patient = { identifier: unescaped(cells.patient), name: cells.name || null, birthDate };
  const clock = cells.time ? dayAndTime(cells.time).clock || cells.time : dayAndTime(cells.date ?? '').clock;
  const time = cells.file ? undefined : readTime(clock);
  return { eye, patient, date: cells.date ? dates.date(cells.date) : undefined, time };
}

function labelsIn(cells: Cells, dates: Dates, path: string): Labels {
  const labels: Labels = {
    ...identityIn(cells, dates),
    split: meaningOf(cells.split, SPLIT_WORDS, 'a split (train, validation or test)'),
  };
  const verdict = meaningOf(cells.dr_grade, GRADE_WORDS, 'a grade from 0 to 4');
  const edemaRisk = meaningOf(cells.edema_risk, EDEMA_WORDS, 'an edema risk from 0 to 2') ?? null;
  if (verdict !== undefined) labels.grade = { verdict, edemaRisk };
  else if (edemaRisk !== null) throw new Problem('The row has an edema risk but no grade.');
  // In a list of bookings these columns are a patient's history, and say nothing of a photo.
  for (const fact of cells.file ? FACTS : []) {
    const holds = meaningOf(cells[fact], YES_OR_NO, `a yes or no for ${fact}`);
    if (holds !== undefined) labels.facts = { ...labels.facts, [fact]: holds };
  }
  if (cells.x || cells.y) {
    const [x, y] = [cells.x ?? '', cells.y ?? ''].map((cell) =>
      /[.,]\d{3}$/.test(cell) ? NaN : numberIn(cell),
    );
    if (Number.isNaN(x + y))
      throw new Problem(`"${cells.x ?? ''}" and "${cells.y ?? ''}" are not a position in pixels.`);
    // Tables count pixels; the project measures from a pixel's corner.
    labels[/fovea/i.test(basename(path)) ? 'fovea' : 'disc'] = { x: x + 0.5, y: y + 0.5 };
  }
  if (!Object.values(labels).some(Boolean)) throw new Problem('The row has no label.');
  return labels;
}

export async function readLabels(path: string, own: ColumnNames = {}): Promise<LabelRow[]> {
  const known = new Map<string, Column | 'model'>([
    ['referableprobability', 'model'],
    ...COLUMN_KEYS.flatMap((column) => COLUMNS[column].map((header) => [header, column] as const)),
    ...COLUMN_KEYS.flatMap((column) => (own[column] ? [[folded(own[column]), column] as const] : [])),
  ]);
  // A photo with anything else, or patients alone.
  const suffice = (fields: string[]): boolean =>
    fields.includes('file') ? fields.length > 1 : fields.includes('patient');
  const rows = await readTable(path, (header) => known.get(folded(header)), suffice);
  if (!rows) {
    throw new Problem(
      'No header was found with a column for the patient, or one for the photo and one for a label. ' +
        "Give the table's own headers under Settings, or with --column, and import it again.",
    );
  }
  if (rows.length === 0) throw new Problem('The table has no rows below its header.');
  const columns = rows[0].cells;
  if ('model' in columns)
    throw new Problem("This table holds a model's results, which are never taken as people's grades.");
  if ('x' in columns && !/fovea|disc|_od_/i.test(basename(path))) {
    throw new Problem('The table holds positions, but its name does not say "fovea" or "disc".');
  }
  if ('dr_grade' in columns && !('file' in columns))
    throw new Problem('The table has grades, but no column that names the photo.');
  const dates = byKey(['date', 'birth_date'], (column) =>
    dateReader(rows.map(({ cells }) => cells[column] ?? '').filter(Boolean)),
  );
  return rows.map(({ line, cells, overlong }) => {
    try {
      if (overlong) throw new Problem('The row has more cells than the header.');
      if (!(cells.file ?? cells.patient))
        throw new Problem(`The row names no ${'file' in cells ? 'photo' : 'patient'}.`);
      return { line, photo: cells.file ? unescaped(cells.file) : null, labels: labelsIn(cells, dates, path) };
    } catch (error) {
      return { line, problem: keepProblem(error).message };
    }
  });
}
