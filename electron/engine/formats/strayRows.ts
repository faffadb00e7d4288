// Rows that parse, but are not what they seem.
import type { Layout } from '../../../shared/tables.ts';
import type { Line } from './grid.ts';
import type { Cells } from './labelRow.ts';
import type { Table } from './table.ts';

/** Why a row's cells cannot be matched to the header, if they cannot. */
export function shapeFault(
  { cells, line }: Line,
  { header, separator }: Table,
  layout: Layout,
): string | null {
  if (separator === null) return null;
  if (cells.length > header.width) return 'The row has more cells than the header.';
  const later = cells.flatMap((cell) => cell.split('\n').slice(1));
  const lastUsed = layout.findLastIndex(Boolean);
  // A quoted note may span lines. They are swallowed rows instead if they have the header's cells, or a value in a label's place.
  const isRow = (parts: string[]): boolean =>
    (parts.length > 1 && parts.length >= header.cells.length) ||
    /^\S*\d\S*$/.test(parts.at(lastUsed)?.trim() ?? '');
  return later.some((text) => isRow(text.split(separator)))
    ? `A stray quotation mark joins lines ${line} to ${line + later.length}, so all of them were left out. Close or remove it.`
    : null;
}

const TOTAL = /^((grand |sub ?)?totals?|sum|count|page|printed|end of)(\s|:|$)/i;
const readsAsWords = (identifier: string): boolean => /^\D*$|:\s|\p{L}{3}\s|\s\p{L}{3}/u.test(identifier);
const patternOf = (identifier: string): string => identifier.replace(/\d+/g, '0');

/**
 * Tells the totals, headings and notes in a list of bookings from its patients. They have words in place of an identifier,
 * and no name or date of birth, while the list's other rows show what a patient looks like.
 */
export function noteFinder(rows: readonly Cells[]): (row: Cells) => boolean {
  const isPatient = ({ patient = '', name = '', birth_date, date }: Cells): boolean =>
    !TOTAL.test(patient) &&
    (!readsAsWords(patient) ||
      Boolean(birth_date) ||
      (/^[^\d:]*\p{L}[^\d:]*$/u.test(name) && date !== '') ||
      (Boolean(date) && !patient.includes(':')));
  const patterns = new Set(rows.filter(isPatient).map(({ patient = '' }) => patternOf(patient)));
  return (row) => {
    const { patient = '' } = row;
    if (!patient || isPatient(row)) return false;
    return TOTAL.test(patient) || (patterns.size > 0 && !patterns.has(patternOf(patient)));
  };
}
