import { analyse } from 'chardet';
import { parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import { readFile, stat } from 'node:fs/promises';
import { messageOf, Problem } from '../problem.ts';
import { readSheets } from './xlsx.ts';

const MAX_BYTES = 50e6;
const SEPARATORS = [',', ';', '\t', '|'];
/** How far down the header may be, below titles and notes. */
const HEADER_WITHIN = 30;

interface Line {
  record: string[];
  /** As a text editor or a spreadsheet counts. */
  line: number;
}

export interface TableRow<Field extends string> {
  line: number;
  cells: Partial<Record<Field, string>>;
  /** Set where the row has more cells than the header, so that none can be trusted. */
  overlong: boolean;
}

/** Headers and words are compared without case, accents, spaces or punctuation. */
export function folded(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** What cannot be seen in a cell must not make two identifiers differ. */
function tidy(cell: string): string {
  return cell
    .replace(/[\p{Cc}\u00a0]/gu, ' ')
    .trim()
    .normalize();
}

/** The lines of the one sheet, or under the one separator, that has a header. */
async function linesOf(path: string, isHeader: (line: Line) => boolean): Promise<Line[] | undefined> {
  if (/\.xlsx$/i.test(path)) {
    const sheets = (await readSheets(path)).filter((sheet) => sheet.slice(0, HEADER_WITHIN).some(isHeader));
    if (sheets.length > 1)
      throw new Problem('Several sheets hold such a table. Save each as a file of its own.');
    return sheets.at(0);
  }
  const bytes = await readFile(path);
  const text = iconv.decode(
    bytes,
    analyse(bytes).find(({ name }) => iconv.encodingExists(name))?.name ?? 'utf8',
  );
  const split = (delimiter: string, to?: number): Line[] => {
    const options = {
      delimiter,
      to,
      info: true,
      relax_column_count: true,
      relax_quotes: true,
      record_delimiter: ['\r\n', '\n', '\r'],
    };
    const records = parse(text, options) as unknown as { record: string[]; info: { lines: number } }[];
    return records.map(({ record, info }) => ({ record, line: info.lines }));
  };
  const separator = SEPARATORS.find((candidate) => split(candidate, HEADER_WITHIN).some(isHeader));
  return separator === undefined ? undefined : split(separator);
}

/** Reads the columns that `fieldOf` knows, below the first row whose fields `suffice`. Null if there is no such row. */
export async function readTable<Field extends string>(
  path: string,
  fieldOf: (header: string) => Field | undefined,
  suffice: (fields: Field[]) => boolean,
): Promise<TableRow<Field>[] | null> {
  const isHeader = ({ record }: Line): boolean => suffice(record.flatMap((cell) => fieldOf(cell) ?? []));
  try {
    if ((await stat(path)).size > MAX_BYTES)
      throw new Problem('The table is larger than the limit of 50 MB.');
    const lines = await linesOf(path, isHeader);
    if (!lines) return null;
    const [header, ...rows] = lines.slice(lines.findIndex(isHeader));
    const fields = header.record.map(fieldOf);
    const twice = fields.findIndex((field, i) => field && fields.indexOf(field) < i);
    if (twice >= 0)
      throw new Problem(`Two columns mean the same as "${header.record[twice]}". Remove or rename one.`);
    return rows
      .filter(({ record }) => record.some((cell) => cell.trim()) && record.join() !== header.record.join())
      .map(({ record, line }) => ({
        line,
        cells: Object.fromEntries(
          fields.flatMap((field, i) => (field ? [[field, tidy(record.at(i) ?? '')]] : [])),
        ) as TableRow<Field>['cells'],
        overlong: record.slice(fields.length).some((cell) => cell.trim()),
      }));
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(`The table cannot be read: ${messageOf(error)}`);
  }
}
