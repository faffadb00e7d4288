// What one row of a table says about the photo that it names or, naming none, whom it books.
import { FACTS, type Column, type Facts } from '../../../shared/columns.ts';
import type { Point } from '../../../shared/geometry.ts';
import type { EdemaRisk } from '../../../shared/grading.ts';
import type { Verdict } from '../../../shared/reads.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Scale } from '../../../shared/tables.ts';
import { Problem } from '../problem.ts';
import { isPlaceholder, type Patient } from './capture.ts';
import { EDEMA_WORDS, EYE_WORDS, meaningOf, numberIn, SPLIT_WORDS, YES_OR_NO } from './cellWords.ts';
import type { Split } from './datasets/place.ts';
import { dayAndTime, readTime } from './times.ts';

export interface Labels {
  patient?: Patient;
  date?: string;
  /** HH:MM, in a list of bookings. */
  time?: string;
  eye?: Eye;
  grade?: { verdict: Verdict; edemaRisk: EdemaRisk | null };
  gradedBy?: string;
  camera?: string;
  facts?: Facts;
  split?: Split;
  disc?: Point;
  fovea?: Point;
}

export type Cells = Partial<Record<Column, string>>;

/** What only the whole table can settle. */
export interface RowRules {
  dates: Record<'date' | 'birth_date', (cell: string) => string>;
  scale: Scale;
  grades: Map<string, Verdict | null>;
  landmark: 'disc' | 'fovea';
}

const LONGEST_NAME = 80;
const SPREADSHEET_ERROR = /^#(n\/a|[a-z/0]+[!?]|#+)$/i;
/** What databases and statistics programs write in an empty cell. "Na" is a name, and "None" a grade. */
const NOTHING = /^(NULL|null|NA|N\/A|n\/a|NaN|nan|\\N|[-–—?]+)$/;

/** Our own tables put an apostrophe before text that a spreadsheet would run. */
export const unescaped = (cell: string): string => cell.replace(/^'(?=[=+\-@])/, '');

function identityIn(cells: Cells, { dates }: RowRules): Labels {
  const eye = meaningOf(cells.eye, EYE_WORDS, 'an eye (left or right)');
  const [identifier, name, born] = [cells.patient, cells.name, cells.birth_date].map((cell) =>
    cell && !NOTHING.test(cell) ? unescaped(cell) : null,
  );
  // Data sets number their patients from 0.
  if (!identifier || (identifier !== '0' && isPlaceholder(identifier))) {
    if (!cells.file) throw new Problem('The row names no patient.');
    return { eye };
  }
  if (/^\d([.,]\d+)?e\+\d+$/i.test(identifier))
    throw new Problem(
      `A spreadsheet has rounded the identifier to ${identifier}. Format the column as text.`,
    );
  const patient = { identifier, name, birthDate: born && dates.birth_date(born) };
  const clock = cells.time ? dayAndTime(cells.time).clock || cells.time : dayAndTime(cells.date ?? '').clock;
  const time = cells.file ? undefined : readTime(clock);
  return { eye, patient, date: cells.date ? dates.date(cells.date) : undefined, time };
}

function gradeIn(cells: Cells, { scale, grades }: RowRules): Labels['grade'] {
  const expected =
    scale === 'icdr'
      ? 'a grade from 0 to 4'
      : `an ICDR grade, since the table is on ${scale === 'messidor' ? "Messidor's" : 'another'} scale. ` +
        'Say what it counts as in the preview, or with --grade; until then, a grade that was imported earlier stands';
  const stated = meaningOf(cells.dr_grade, grades, expected);
  if (stated === null) throw new Problem(`The grade "${cells.dr_grade ?? ''}" was left out, as you chose.`);
  const gradable = meaningOf(cells.gradable, YES_OR_NO, 'a yes or no for gradable');
  if (gradable === false && typeof stated === 'number')
    throw new Problem('The row has a grade, but says that the photo cannot be graded.');
  const verdict = gradable === false ? 'ungradable' : stated;
  const edemaRisk = meaningOf(cells.edema_risk, EDEMA_WORDS, 'an edema risk from 0 to 2') ?? null;
  if (verdict === undefined && edemaRisk !== null)
    throw new Problem('The row has an edema risk but no grade.');
  return verdict === undefined ? undefined : { verdict, edemaRisk };
}

/** A grader's or a camera's name decides nothing, so one that cannot be read never costs the row its grade. */
const nameIn = (cell = ''): string | undefined =>
  cell === '' || NOTHING.test(cell) || SPREADSHEET_ERROR.test(cell)
    ? undefined
    : unescaped(cell).slice(0, LONGEST_NAME);

export function labelsIn({ grader, camera, ...cells }: Cells, rules: RowRules): Labels {
  const failed = Object.values(cells).find((cell) => SPREADSHEET_ERROR.test(cell));
  if (failed) throw new Problem(`A cell holds the spreadsheet error "${failed}" in place of a value.`);
  if (cells.file === '') throw new Problem('The row names no photo.');
  const labels: Labels = {
    ...identityIn(cells, rules),
    split: meaningOf(cells.split, SPLIT_WORDS, 'a split (train, validation or test)'),
    grade: gradeIn(cells, rules),
    camera: nameIn(camera),
  };
  if (labels.grade) labels.gradedBy = nameIn(grader);
  // In a list of bookings these columns are a patient's history, and say nothing of a photo.
  for (const fact of cells.file ? FACTS : []) {
    const holds = meaningOf(cells[fact], YES_OR_NO, `a yes or no for ${fact}`);
    if (holds !== undefined) labels.facts = { ...labels.facts, [fact]: holds };
  }
  if (cells.x || cells.y) {
    const [x, y] = [cells.x ?? '', cells.y ?? ''].map((cell) =>
      /^\d{1,3}[.,]\d{3}$/.test(cell) ? NaN : numberIn(cell),
    );
    if (Number.isNaN(x + y))
      throw new Problem(`"${cells.x ?? ''}" and "${cells.y ?? ''}" are not a position in pixels.`);
    // Tables count pixels; the project measures from a pixel's corner.
    labels[rules.landmark] = { x: x + 0.5, y: y + 0.5 };
  }
  if (!Object.values(labels).some(Boolean)) throw new Problem('The row has no label.');
  return labels;
}
