import { expect, test } from 'vitest';
import { readLabels } from '../../../electron/engine/formats/labels.ts';
import { scratch } from '../../support/files.ts';
import ExcelJS from 'exceljs';

async function read(content: string | Buffer, name = 'labels.csv') {
  using folder = scratch({ [name]: content });
  return await readLabels(folder.path(name));
}

const clean = 'Image name,Retinopathy grade,Risk of macular edema \n007,3,2\nMüller,0,0\n';

test.each([
  ['as published, with empty columns and rows', clean.replaceAll('\n', ',,,\r\n') + ',,,,,\r\n'],
  ['with semicolons and decimal commas', 'image;level;edema_risk\n007;3,0;2\nMüller;0,00;0\n'],
  [
    'with tabs, a title and stray spaces',
    'Clinic A, March\n\n FILE \tDR Grade\tEdema Risk\n 007 \t3\t2\n\nMüller\t0\t0',
  ],
  ['with grades as words', clean.replace(',3,', ',Severe NPDR,').replace(',0,', ',No DR,')],
  ['by NumPy, with padding', clean.replace(',3,', ',3.0e+00,').replace('007', '007\0')],
  ['with a BOM', `\ufeff${clean}`],
  ['as UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['as Windows-1252', Buffer.from(clean, 'latin1')],
])('a table saved %s', async (_, content) => {
  expect(await read(content)).toMatchObject([
    { photo: '007', labels: { grade: { verdict: 3, edemaRisk: 2 } } },
    { photo: 'Müller', labels: { grade: { verdict: 0, edemaRisk: 0 } } },
  ]);
});

test('rows that cannot be trusted are listed with their line and cause', async () => {
  const rows = await read('file,dr_grade\na,5\nb,-1\nc,1.5\nd,\n,2\ne,1,5\n');
  const causes = [/"5" is not a grade/, /"-1"/, /"1.5"/, /no label/, /names no photo/, /more cells/];
  expect(rows).toEqual(
    causes.map((cause, i) => ({ line: i + 2, problem: expect.stringMatching(cause) as unknown })),
  );
});

test("a table is refused whole if its columns are unknown or doubled, or it is the model's own", async () => {
  await expect(read('a,b\n1,2\n')).rejects.toThrow(/No header/);
  await expect(read('file,level,grade\na,1,2\n')).rejects.toThrow(/Two columns/);
  await expect(read('file,dr_grade,referable_probability\na,0,0.1\n')).rejects.toThrow(/model's results/);
});

test("positions take their meaning from the table's name", async () => {
  const table = 'Image No,X- Coordinate,Y - Coordinate\na,10,20\nb,"1,234",5\n';
  expect(await read(table, 'Fovea.csv')).toMatchObject([
    { labels: { fovea: { x: 10.5, y: 20.5 } } },
    { problem: expect.stringContaining('1,234') as unknown },
  ]);
  await expect(read(table)).rejects.toThrow(/"fovea" or "disc"/);
});

test('a clinic list books patients, keeping zeros, and its other dates settle 03/04', async () => {
  const rows = await read(
    'Patient ID;Name;Date of birth;Appointment\n007;Müller, Ann;25/12/1950;03/04/2026\n7;Lee;;13/04/2026\n1,2E+11;x;;\n',
  );
  expect(rows).toMatchObject([
    {
      photo: null,
      labels: {
        patient: { identifier: '007', name: 'Müller, Ann', birthDate: '1950-12-25' },
        date: '2026-04-03',
      },
    },
    { labels: { patient: { identifier: '7' } } },
    { problem: expect.stringContaining('rounded') as unknown },
  ]);
});

test.each([
  ['2026-03-04', '2026-03-04'],
  ['4.3.2026', '2026-03-04'],
  ['4 Mar 2026', '2026-03-04'],
  ['2026-03-04 09:30', '2026-03-04'],
  ['3/25/2026', '2026-03-25'],
  ['03/04/2026', 'could be 2026-04-03 or 2026-03-04'],
  ['4.3.26', 'four-digit year'],
  ['2026-02-30', 'not a date'],
])('the date %s', async (cell, expected) => {
  expect(JSON.stringify(await read(`patient,date\n1,${cell}\n`))).toContain(expected);
});

test('a workbook is read as it is shown, under headers that the user has named', async () => {
  using folder = scratch();
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet('Notes').addRow(['Nothing here']);
  const sheet = workbook.addWorksheet('List');
  sheet.addRows([
    ['March clinic'],
    [],
    ['Bild', 'Patient', 'Date', 'Stufe'],
    ['a.jpg', 7, new Date('2026-03-04'), 2],
  ]);
  sheet.getCell('B4').numFmt = '000';
  await workbook.xlsx.writeFile(folder.path('list.xlsx'));
  expect(await readLabels(folder.path('list.xlsx'), { file: 'bild', dr_grade: 'Stufe' })).toMatchObject([
    {
      line: 4,
      photo: 'a.jpg',
      labels: { patient: { identifier: '007' }, date: '2026-03-04', grade: { verdict: 2 } },
    },
  ]);
});

test('other diseases are read as yes, no or unknown, but not from a list of bookings', async () => {
  expect(await read('file,Glaucoma,AMD,Pathological myopia\na,Yes,0.0,\nb,suspect,0,0\n')).toEqual([
    { line: 2, photo: 'a', labels: { facts: { glaucoma: true, amd: false } } },
    { line: 3, problem: '"suspect" is not a yes or no for glaucoma.' },
  ]);
  expect(await read('patient,glaucoma\n7,mother\n')).toMatchObject([
    { labels: { patient: { identifier: '7' } } },
  ]);
});
