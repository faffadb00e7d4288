import { analyse } from 'chardet';
import { parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import { readFile, stat } from 'node:fs/promises';
import { messageOf, Problem } from '../problem.ts';

const MAX_BYTES = 50e6;
const SEPARATORS = [',', ';', '\t', '|'];
/** How far down the header may be, below titles and notes. */
const HEADER_WITHIN = 30;

export interface TableRow<Field extends string> {
  /** As a text editor counts. */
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

function rowsOf(
  text: string,
  delimiter: string,
  to?: number,
): { record: string[]; info: { lines: number } }[] {
  const options = { delimiter, info: true, relax_column_count: true, relax_quotes: true, to } as const;
  return parse(text, { ...options, record_delimiter: ['\r\n', '\n', '\r'] }) as unknown as ReturnType<
    typeof rowsOf
  >;
}

/**
 * Reads the columns whose headers are known. `headers` gives each field's names, folded;
 * the header row is the first that has the `key` field and one other.
 */
export async function readTable<Field extends string>(
  path: string,
  headers: Record<Field, string[]>,
  key: NoInfer<Field>,
): Promise<TableRow<Field>[] | null> {
  if ((await stat(path)).size > MAX_BYTES) throw new Problem('The table is larger than the limit of 50 MB.');
  const bytes = await readFile(path);
  const text = iconv.decode(
    bytes,
    analyse(bytes).find(({ name }) => iconv.encodingExists(name))?.name ?? 'utf8',
  );
  const fieldOf = (header: string): Field | undefined =>
    (Object.keys(headers) as Field[]).find((field) => headers[field].includes(folded(header)));
  const isHeader = ({ record }: { record: string[] }): boolean =>
    record.map(fieldOf).includes(key) && record.filter(fieldOf).length > 1;

  try {
    const separator = SEPARATORS.find((candidate) => rowsOf(text, candidate, HEADER_WITHIN).some(isHeader));
    if (separator === undefined) return null;
    const rows = rowsOf(text, separator);
    const start = rows.findIndex(isHeader);
    const fields = rows[start].record.map(fieldOf);
    const twice = fields.findIndex((field, i) => field && fields.indexOf(field) < i);
    if (twice >= 0)
      throw new Problem(`Two columns mean the same as "${rows[start].record[twice]}". Remove or rename one.`);
    return rows
      .slice(start + 1)
      .filter((row) => row.record.some((cell) => cell.trim()) && !isHeader(row))
      .map(({ record, info }) => ({
        line: info.lines,
        cells: Object.fromEntries(
          fields.flatMap((field, i) => (field ? [[field, record.at(i)?.trim() ?? '']] : [])),
        ) as TableRow<Field>['cells'],
        overlong: record.slice(fields.length).some((cell) => cell.trim()),
      }));
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(`The table cannot be read: ${messageOf(error)}`);
  }
}
