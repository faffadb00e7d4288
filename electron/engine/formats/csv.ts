import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | null | undefined;

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function toCsv<Column extends string>(
  columns: readonly Column[],
  rows: Partial<Record<Column, Cell>>[],
): string {
  return stringify(rows, { header: true, columns, escape_formulas: true });
}
