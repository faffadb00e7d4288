// Finds the header of a text table or a workbook, and gives the rows below it.
import { readFile, stat } from 'node:fs/promises';
import { MAX_TABLE_BYTES } from '../../../shared/limits.ts';
import type { Encoding, TableChoices } from '../../../shared/tables.ts';
import { messageOf, Problem } from '../problem.ts';
import { SEPARATORS, splitLines, withPlainLines } from './delimited.ts';
import { HEADER_WITHIN, type Line } from './grid.ts';
import { decodeText } from './text.ts';

const HEADER_WITHIN_CHARACTERS = 500_000;

export interface Table {
  header: Line;
  rows: Line[];
  /** Null for a workbook. */
  separator: string | null;
  /** Null for Unicode. */
  encoding: Encoding | null;
  sheet: string | null;
  /** The sheets that hold something, and those of them with a header that is known. */
  sheets: string[];
  likelySheets: string[];
}

/** How surely a row is the header: 0 if it is not known as one. */
type Likeness = (cells: string[]) => number;

/** Headers and words are compared without case, accents, spaces or punctuation. */
export function folded(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** What cannot be seen in a cell must not make two identifiers differ. */
export function tidy(cell: string): string {
  return cell
    .replace(/[\u200b\u200e\u200f\u202a-\u202e\ufeff]/g, '')
    .replace(/[\p{Cc}\u00a0\u202f]/gu, ' ')
    .trim()
    .normalize();
}

/** The likeliest header among the first rows of each reading. With none known, it is the first of the fullest rows. */
function withHeader<Reading extends { lines: Line[] }>(
  readings: Reading[],
  likeness: Likeness,
): Reading & { at: number } {
  const candidates = readings.flatMap((reading) =>
    reading.lines.slice(0, HEADER_WITHIN).map(({ cells }, at) => ({
      reading,
      at,
      known: likeness(cells),
      filled: cells.filter((cell) => /\p{L}/u.test(cell)).length,
    })),
  );
  const best = candidates.sort((a, b) => b.known - a.known || b.filled - a.filled).at(0);
  if (!best) throw new Problem('The table is empty.');
  return { ...best.reading, at: best.at };
}

async function fromWorkbook(path: string, likeness: Likeness, chosen?: string): Promise<Table> {
  const { readSheets } = await import('./workbook.ts');
  const all = (await readSheets(path)).filter(({ lines }) => lines.length > 0);
  const sheets = all.map(({ name }) => name);
  if (chosen !== undefined && !sheets.includes(chosen))
    throw new Problem(`The workbook has no sheet "${chosen}" with anything in it.`);
  const open = all.filter(({ name }) => name === (chosen ?? name));
  const { name, lines, at } = withHeader(open, likeness);
  const likely = open.filter((sheet) =>
    sheet.lines.slice(0, HEADER_WITHIN).some(({ cells }) => likeness(cells) > 0),
  );
  return {
    header: lines[at],
    rows: lines.slice(at + 1),
    separator: null,
    encoding: null,
    sheet: name,
    sheets,
    likelySheets: likely.map((sheet) => sheet.name),
  };
}

function fromText(bytes: Buffer, likeness: Likeness, chosen?: Encoding): Table {
  const { text: decoded, encoding } = decodeText(bytes, chosen);
  if (/^\s*<(\?xml|!doctype|html|table|head|meta)/i.test(decoded))
    throw new Problem(
      'This is a web page or XML, not a table. Open it in a spreadsheet, and save it as xlsx or CSV.',
    );
  const text = withPlainLines(decoded);
  const top = text.slice(0, HEADER_WITHIN_CHARACTERS);
  const readings = SEPARATORS.map((separator) => ({
    separator,
    ...splitLines(top, separator, HEADER_WITHIN),
  }));
  const { separator, at } = withHeader(readings, likeness);
  const { lines, fault } = splitLines(text, separator);
  if (fault) throw fault;
  return {
    header: lines[at],
    rows: lines.slice(at + 1),
    separator,
    encoding,
    sheet: null,
    sheets: [],
    likelySheets: [],
  };
}

/** The content decides the kind of file: clinic systems often save text under the name of a workbook. */
export async function readTable(path: string, likeness: Likeness, choices: TableChoices): Promise<Table> {
  try {
    if ((await stat(path)).size > MAX_TABLE_BYTES)
      throw new Problem('The table is larger than the limit of 50 MB.');
    const bytes = await readFile(path);
    const start = bytes.toString('hex', 0, 4);
    if (start === 'd0cf11e0')
      throw new Problem(
        'This workbook is in the old xls format, or has a password. Save it as xlsx or CSV, with no password.',
      );
    const table =
      start === '504b0304'
        ? await fromWorkbook(path, likeness, choices.sheet)
        : fromText(bytes, likeness, choices.encoding);
    // A printed list repeats its header on each page.
    const header = table.header.cells.join();
    return { ...table, rows: table.rows.filter(({ cells }) => cells.join() !== header) };
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(`The table cannot be read: ${messageOf(error)}`);
  }
}
