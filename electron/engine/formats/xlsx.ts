import type { Cell as ExcelCell, Workbook } from 'exceljs';
import type { Cell } from './csv.ts';

/** The library is large, and most commands never need it. */
async function newWorkbook(): Promise<Workbook> {
  return new (await import('exceljs')).default.Workbook();
}

/** As the spreadsheet shows it: the number 7 in the format 000 is the identifier 007. */
function shown({ value, text, numFmt }: ExcelCell): string {
  if (value instanceof Date) return new Date(value.getTime() + 500).toISOString().slice(0, 16);
  if (value === null) return '';
  return typeof value === 'number' && /^0+$/.test(numFmt) ? text.padStart(numFmt.length, '0') : text;
}

/** Each sheet's rows, with their numbers. */
export async function readSheets(path: string): Promise<{ record: string[]; line: number }[][]> {
  const { worksheets } = await (await newWorkbook()).xlsx.readFile(path);
  return worksheets.map((sheet) => {
    const rows: { record: string[]; line: number }[] = [];
    sheet.eachRow((row, line) =>
      rows.push({ line, record: Array.from({ length: row.cellCount }, (_, i) => shown(row.getCell(i + 1))) }),
    );
    return rows;
  });
}

/** Strings are stored as strings, which a spreadsheet never runs. */
export async function writeSheet(
  path: string,
  columns: readonly string[],
  rows: Partial<Record<string, Cell>>[],
  note?: string,
): Promise<void> {
  const workbook = await newWorkbook();
  const sheet = workbook.addWorksheet('Redfree', { views: [{ state: 'frozen', ySplit: note ? 2 : 1 }] });
  if (note) sheet.addRow([note]);
  sheet.addRow(columns).font = { bold: true };
  for (const row of rows) sheet.addRow(columns.map((column) => row[column] ?? null));
  for (const column of sheet.columns) column.width = 20;
  await workbook.xlsx.writeFile(path);
}
