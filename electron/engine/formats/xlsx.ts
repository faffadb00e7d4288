import type { Cell } from './csv.ts';

/** Strings are stored as strings, which a spreadsheet never runs. */
export async function writeSheet(
  path: string,
  columns: readonly string[],
  rows: Partial<Record<string, Cell>>[],
  note?: string,
): Promise<void> {
  // The library is large, and most commands never need it.
  const workbook = new (await import('exceljs')).default.Workbook();
  const sheet = workbook.addWorksheet('Redfree', { views: [{ state: 'frozen', ySplit: note ? 2 : 1 }] });
  if (note) sheet.addRow([note]);
  sheet.addRow(columns).font = { bold: true };
  for (const row of rows) sheet.addRow(columns.map((column) => row[column] ?? null));
  for (const column of sheet.columns) column.width = 20;
  await workbook.xlsx.writeFile(path);
}
