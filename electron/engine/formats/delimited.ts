// Reads CSV and its kin.
import { CsvError, parse } from 'csv-parse/sync';
import { Problem } from '../problem.ts';
import { checkSize, type Line } from './grid.ts';

export const SEPARATORS = [',', ';', '\t', '|'];
const LONGEST_LINE = 100_000;

/** Gives every line the same ending, so that the parser counts them as an editor does. */
export function withPlainLines(text: string): string {
  // A line's cells are all in memory before they can be counted.
  if (new RegExp(`(?:^|[\\r\\n])[^\\r\\n]{${LONGEST_LINE}}`).test(text))
    throw new Problem(`A line is longer than the limit of ${LONGEST_LINE.toLocaleString('en')} characters.`);
  // Spreadsheets pad a list with rows of separators alone, up to a million of them.
  return text.replace(/\r\n?/g, '\n').replace(/^[,;\t|]+$/gm, '');
}

/** The rows that hold something, up to `most`. A quotation mark that is never closed ends them, and is the `fault`. */
export function splitLines(
  text: string,
  separator: string,
  most?: number,
): { lines: Line[]; fault?: Problem } {
  const lines: Line[] = [];
  let total = 0;
  let lastLine = 0;
  let records = 0;
  try {
    parse(text, {
      delimiter: separator,
      record_delimiter: '\n',
      to: most,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      on_record(record: string[], info) {
        const cells = record.slice(0, record.findLastIndex((cell) => cell.trim()) + 1);
        checkSize(++records, cells.length, (total += cells.length));
        lastLine = info.lines;
        const breaks = record.join('').split('\n').length - 1;
        if (cells.length > 0) lines.push({ line: lastLine - breaks, cells, width: record.length });
        return [];
      },
    });
    return { lines };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return {
      lines,
      fault: new Problem(
        `A quotation mark after line ${lastLine} is never closed, so the rest cannot be read. Close or remove it.`,
      ),
    };
  }
}
