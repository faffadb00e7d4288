// Label tables: what a row says about the photo that it names.
import { basename } from 'node:path';
import type { Point } from '../../../shared/geometry.ts';
import type { EdemaRisk } from '../../../shared/grading.ts';
import type { Verdict } from '../../../shared/reads.ts';
import { keepProblem, Problem } from '../problem.ts';
import type { Split } from './datasets/place.ts';
import { folded, readTable, type TableRow } from './table.ts';

const HEADERS = {
  file: ['file', 'filename', 'image', 'imagename', 'imageno', 'imageid', 'idcode', 'photo'],
  grade: ['drgrade', 'retinopathygrade', 'grade', 'level', 'drlevel', 'diagnosis'],
  edema: ['edemarisk', 'riskofmacularedema', 'oedemarisk'],
  split: ['split'],
  x: ['xcoordinate'],
  y: ['ycoordinate'],
  model: ['referableprobability'],
};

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

export interface Labels {
  grade?: { verdict: Verdict; edemaRisk: EdemaRisk | null };
  split?: Split;
  disc?: Point;
  fovea?: Point;
}

export type LabelRow = { line: number } & ({ photo: string; labels: Labels } | { problem: string });

function numberIn(cell: string): number {
  return /^-?\d+([.,]\d+)?$/.test(cell) ? Number(cell.replace(',', '.')) : NaN;
}

function meaningOf<T>(cell: string | undefined, meanings: Map<string, T>, what: string): T | undefined {
  if (!cell) return undefined;
  // A spreadsheet writes 2 as 2.0 or 2,00. Folding would also make -1 into 1, so digits are never folded.
  const meaning = meanings.get(/\d/.test(cell) ? String(numberIn(cell)) : folded(cell));
  if (meaning === undefined) throw new Problem(`"${cell}" is not ${what}.`);
  return meaning;
}

function labelsIn({ cells }: TableRow<keyof typeof HEADERS>, path: string): Labels {
  const labels: Labels = {
    split: meaningOf(cells.split, SPLIT_WORDS, 'a split (train, validation or test)'),
  };
  const verdict = meaningOf(cells.grade, GRADE_WORDS, 'a grade from 0 to 4');
  const edemaRisk = meaningOf(cells.edema, EDEMA_WORDS, 'an edema risk from 0 to 2') ?? null;
  if (verdict !== undefined) labels.grade = { verdict, edemaRisk };
  else if (edemaRisk !== null) throw new Problem('The row has an edema risk but no grade.');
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

export async function readLabels(path: string): Promise<LabelRow[]> {
  const rows = await readTable(path, HEADERS, 'file');
  if (!rows) {
    throw new Problem(
      'No header was found with a column for the photo (such as "file") and one for a label (such as "dr_grade").',
    );
  }
  const columns = rows.at(0)?.cells ?? {};
  if ('model' in columns)
    throw new Problem("This table holds a model's results, which are never taken as people's grades.");
  if ('x' in columns && !/fovea|disc|_od_/i.test(basename(path))) {
    throw new Problem('The table holds positions, but its name does not say "fovea" or "disc".');
  }
  return rows.map((row) => {
    try {
      if (row.overlong) throw new Problem('The row has more cells than the header.');
      if (!row.cells.file) throw new Problem('The row names no photo.');
      // Our own tables put an apostrophe before a name that a spreadsheet would run.
      return {
        line: row.line,
        photo: row.cells.file.replace(/^'(?=[=+\-@])/, ''),
        labels: labelsIn(row, path),
      };
    } catch (error) {
      return { line: row.line, problem: keepProblem(error).message };
    }
  });
}
