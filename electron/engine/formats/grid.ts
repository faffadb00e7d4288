// What a text table and a workbook's sheet have in common.
import { MAX_TABLE_CELLS, MAX_TABLE_COLUMNS, MAX_TABLE_ROWS } from '../../../shared/limits.ts';
import { Problem } from '../problem.ts';

/** How far down the header may be, below titles and notes. */
export const HEADER_WITHIN = 30;

/** A row that holds something. */
export interface Line {
  /** As a text editor or a spreadsheet counts. */
  line: number;
  /** Up to the last that is filled. */
  cells: string[];
  /** The number of cells, including trailing empty ones. A sheet's rows have no fixed end. */
  width: number;
}

export function checkSize(rows: number, columns: number, cells: number): void {
  const limits = { rows: MAX_TABLE_ROWS, columns: MAX_TABLE_COLUMNS, cells: MAX_TABLE_CELLS };
  const sizes = { rows: rows - HEADER_WITHIN, columns, cells };
  for (const part of ['rows', 'columns', 'cells'] as const)
    if (sizes[part] > limits[part])
      throw new Problem(
        `The table is larger than the limit of ${limits[part].toLocaleString('en')} ${part}. Split it into smaller ones.`,
      );
}
