// Which of a table's headers is which column.
import { hash } from 'node:crypto';
import {
  COLUMN_KEYS,
  COLUMN_LABELS,
  COLUMNS,
  type Column,
  type ColumnNames,
} from '../../../shared/columns.ts';
import type { Layout } from '../../../shared/tables.ts';
import { folded } from './table.ts';

/** What a project has been told about its clinic's tables. */
export interface KnownHeaders {
  columns?: ColumnNames;
  layouts?: Record<string, Layout>;
}

const USUAL = new Map(
  COLUMN_KEYS.flatMap((column) => COLUMNS[column].map((header) => [header, column] as const)),
);
/** Columns that take the best of several headers, as with two identifiers. For two grades or dates, a person must choose. */
const RANKED: Column[] = ['file', 'patient', 'time', 'grader', 'camera'];

/** A digest, since the first row of a table with no header is somebody's data. */
export const layoutKey = (headers: readonly string[]): string =>
  hash('sha256', headers.map(folded).join()).slice(0, 16);

export const rememberedLayout = (headers: readonly string[], { layouts }: KnownHeaders): Layout | undefined =>
  layouts?.[layoutKey(headers)];

export function layoutByHeaders(headers: readonly string[], { columns = {} }: KnownHeaders): Layout {
  const own = new Map(
    COLUMN_KEYS.flatMap((column) => (columns[column] ? [[folded(columns[column]), column] as const] : [])),
  );
  // A lone "X" is what R calls the rows' numbers.
  const axes = (['x', 'y'] as const).filter((axis) => headers.map(folded).includes(axis));
  const axisOf = (header: string): Column | undefined =>
    axes.find((axis) => axis === header && axes.length === 2);
  const columnOf = (header: string): Column | null =>
    (header && (own.get(header) ?? USUAL.get(header) ?? axisOf(header))) || null;
  const namesPhotos = headers.some((header) => columnOf(folded(header)) === 'file');
  const claims = headers.map(folded).map((header) => {
    // Only a booking has a time, and its diagnosis is why the patient comes.
    const unused = namesPhotos ? columnOf(header) === 'time' : header === 'diagnosis';
    const column = unused ? null : columnOf(header);
    const usualRank = column && RANKED.includes(column) ? COLUMNS[column].indexOf(header) : 0;
    return { column, rank: own.has(header) ? -1 : usualRank };
  });
  const known = claims.filter(({ column }) => column);
  return claims.map(({ column, rank }) =>
    known.some((other) => other.column === column && other.rank < rank) ? null : column,
  );
}

/** A usable layout has a file column and at least one other or, without a file column, a patient column. */
export function suffices(layout: Layout): boolean {
  return layout.includes('file') ? layout.filter(Boolean).length > 1 : layout.includes('patient');
}

/** Only Redfree's tables of results and of measurements have these. They hold the model's grade, eye and fovea. */
const MODEL_COLUMNS = ['referableprobability', 'foveasource', 'tofoveadd'];

/** Why no row can be read under this layout, if that is so. */
export function layoutFault(headers: readonly string[], layout: Layout): string | null {
  if (headers.some((header) => MODEL_COLUMNS.includes(folded(header))))
    return "This table holds a model's results, which are never taken as people's grades.";
  const choose = 'Say what each column is in the preview, or with --column.';
  if (!suffices(layout))
    return `No header was found with a column for the patient, or one for the photo and one for a label. ${choose}`;
  for (const [at, column] of layout.entries()) {
    const first = layout.indexOf(column);
    if (column && first < at)
      return `Two columns, "${headers[first]}" and "${headers[at]}", are both read as "${COLUMN_LABELS[column]}". ${choose}`;
  }
  if (layout.includes('x') !== layout.includes('y'))
    return `The table has no column for the ${layout.includes('x') ? 'Y' : 'X'} position. ${choose}`;
  if (layout.includes('dr_grade') && !layout.includes('file'))
    return `The table has grades, but no column that names the photo. ${choose}`;
  return null;
}
