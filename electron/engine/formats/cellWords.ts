// The words and numbers that a table's cells may hold.
import type { EdemaRisk } from '../../../shared/grading.ts';
import type { Verdict } from '../../../shared/reads.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Scale, TableChoices } from '../../../shared/tables.ts';
import { Problem } from '../problem.ts';
import type { Split } from './datasets/place.ts';
import { folded } from './table.ts';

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
export const EDEMA_WORDS = words<EdemaRisk>([
  [0, '0'],
  [1, '1'],
  [2, '2'],
]);
export const SPLIT_WORDS = words<Split>([
  ['train', 'train training'],
  ['validation', 'val valid validation'],
  ['test', 'test testing'],
]);

export const YES_OR_NO = words([
  [true, '1 yes y true'],
  [false, '0 no n false'],
]);
export const EYE_WORDS = words<Eye>([
  ['right', 'right r od re righteye'],
  ['left', 'left l os le lefteye'],
]);

/** Messidor's 2 and 3 count microaneurysms and haemorrhages, and each spans several ICDR grades. */
const SCALE_WORDS: Record<Scale, Map<string, Verdict>> = {
  icdr: GRADE_WORDS,
  messidor: words<Verdict>([
    [0, '0'],
    [1, '1'],
  ]),
  other: new Map(),
};

export function numberIn(written: string): number {
  // East Asian keyboards type full-width digits.
  const cell = written.replace(/[０-９．]/g, (digit) => digit.normalize('NFKC'));
  return /^[-+]?\d+([.,]\d+)?(e[+-]?\d+)?$/i.test(cell) ? Number(cell.replace(',', '.')) : NaN;
}

/** One spelling for each value. Signs change a meaning, as in "<severe" and "-1", so a cell that has any is not folded. */
export function wordOf(cell: string): string {
  // A spreadsheet writes 2 as 2.0 or 2,00.
  const number = numberIn(cell);
  if (!Number.isNaN(number)) return String(number);
  return /^\p{L}+([\s_.-]\s*\p{L}+)*\.?$/u.test(cell) ? folded(cell) : cell.toLowerCase();
}

export function meaningOf<T>(
  cell: string | undefined,
  meanings: Map<string, T>,
  what: string,
): T | undefined {
  if (!cell) return undefined;
  const meaning = meanings.get(wordOf(cell));
  if (meaning === undefined) throw new Problem(`"${cell}" is not ${what}.`);
  return meaning;
}

/** The ICDR grade for each of a table's own. Null is one that a person has chosen to leave out. */
export function gradeWords(scale: Scale, own: TableChoices['grades'] = {}): Map<string, Verdict | null> {
  const chosen = Object.entries(own).map(([cell, verdict]) => [wordOf(cell), verdict] as const);
  return new Map([...SCALE_WORDS[scale], ...chosen]);
}
