import { expect, test } from 'vitest';
import { readLabels } from '../../../electron/engine/formats/labels.ts';
import { scratch } from '../../support/files.ts';
import ExcelJS from 'exceljs';
import fc from 'fast-check';
import { toCsv } from '../../../electron/engine/formats/csv.ts';
import { codePageOf, encodingNamed } from '../../../electron/engine/formats/text.ts';
import type { TableChoices } from '../../../shared/tables.ts';

async function table(content: string | Buffer, choices: TableChoices = {}, name = 'labels.csv') {
  using folder = scratch({ [name]: content });
  return await readLabels(folder.path(name), choices);
}

async function read(...args: Parameters<typeof table>) {
  const { rows, fault } = await table(...args);
  if (fault) throw new Error(fault);
  return rows;
}

/** Each row's grade or patient, or why it has none. */
const said = async (...args: Parameters<typeof table>) =>
  (await read(...args)).map((row) =>
    'problem' in row ? row.problem : (row.labels.grade?.verdict ?? row.labels.patient?.identifier),
  );
const about = (text: string) => expect.stringContaining(text) as unknown;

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
  ['with full-width digits', clean.replace(',3,', ',３,')],
  ['with a BOM', `\ufeff${clean}`],
  ['as UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['as Windows-1252', Buffer.from(clean, 'latin1')],
])('a table saved %s', async (_, content) => {
  expect(await read(content, { encoding: 'windows-1252' })).toMatchObject([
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
  const positions = 'Image No,X- Coordinate,Y - Coordinate\na,10,20\nb,"1,234",5\n';
  expect(await read(positions, {}, 'Fovea.csv')).toMatchObject([
    { labels: { fovea: { x: 10.5, y: 20.5 } } },
    { problem: expect.stringContaining('1,234') as unknown },
  ]);
  await expect(read(positions)).rejects.toThrow(/"fovea" or "disc"/);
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
  const { rows } = await readLabels(
    folder.path('list.xlsx'),
    {},
    { columns: { file: 'bild', dr_grade: 'Stufe' } },
  );
  expect(rows).toMatchObject([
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

test.each([
  ['cp1250', 'pl-PL', 'a375636a61', 'Łucja'],
  ['1254', 'tr', '4179fe65', 'Ayşe'],
  ['windows-1256', 'ar-EG', 'dae1ed', 'علي'],
  ['cp932', 'ja', '8e529363', '山田'],
  ['gbk', 'zh-CN', 'cdf5', '王'],
  ['cp1251', 'sr', 'c0edede0', 'Анна'],
  ['latin1', 'en-US', '8a61726b61', 'Šarka'],
])('%s is the code page of %s, and is read as chosen, unlike Unicode', async (page, locale, bytes, name) => {
  const encoding = encodingNamed(page);
  expect(codePageOf(locale)).toBe(encoding);
  const start = Buffer.from('patient,name\n7,');
  const rows = [{ labels: { patient: { name } } }];
  expect(await table(Buffer.concat([start, Buffer.from(bytes, 'hex')]), { encoding })).toMatchObject({
    rows,
    encoding,
  });
  expect(await table(Buffer.concat([start, Buffer.from(name)]), { encoding })).toMatchObject({
    rows,
    encoding: null,
  });
});

test('what is not text in the encoding, or not a table that Redfree reads, is refused with the cause', async () => {
  const unmarked = Buffer.from('patient,name\n12,Ann\n', 'utf16le');
  await expect(read(unmarked)).rejects.toThrow(/--encoding/);
  expect(await said(unmarked, { encoding: 'utf-16le' })).toEqual(['12']);
  await expect(read(Buffer.from('d0cf11e0a1b11ae1', 'hex'), {}, 'a.xls')).rejects.toThrow(/old xls format/);
  await expect(read('<html><table>', {}, 'a.xls')).rejects.toThrow(/web page/);
  await expect(read('\n\n')).rejects.toThrow(/empty/);
  await expect(read(`file,grade\n${','.repeat(100_001)}x`)).rejects.toThrow(/line is longer/);
});

test('a sign beside a grade changes its meaning, so it is not dropped', async () => {
  const cells = ['<severe', 'Mild+', 'PDR?', 'mild-', '-mild'];
  expect(await said(`file,grade\n${cells.map((cell) => `a,${cell}\n`).join('')}a,no_DR\n`)).toEqual([
    ...cells.map((cell) => `"${cell}" is not a grade from 0 to 4.`),
    0,
  ]);
});

test('a stray quotation mark never hides rows, and a note may still have several lines', async () => {
  const start = 'file,grade,note\r\n';
  expect(
    await read(
      `${start}a,0,"fine\r\nb,4,urgent\r\nc,3,see "notes"\r\nd,2,"one\r\ntwo, three"\r\ne,1,5" print\r\n`,
    ),
  ).toMatchObject([
    { line: 2, problem: about('joins lines 2 to 4') },
    { line: 5, photo: 'd' },
    { line: 7, photo: 'e' },
  ]);
  expect(await said(`${start}a,0,"fine\nb,4\nc,3"\n`)).toEqual([about('joins lines 2 to 4')]);
  await expect(read(`${start}a,0,\nb,0,"fine\nc,4,\n`)).rejects.toThrow(/after line 2 is never closed/);
});

test('grades on another scale count only as a person says', async () => {
  const messidor = 'Image name,Ophthalmologic department,Retinopathy grade\na,A,1\nb,A,2\nc,A,3\n';
  expect(await said(messidor)).toEqual([1, about("Messidor's scale"), about("Messidor's scale")]);
  expect(await said(messidor, { grades: { 2: 2, '3.0': null } })).toEqual([1, 2, about('as you chose')]);
  expect(await said('file,grade\na,R3\nb,1\n', { scale: 'other', grades: { r3: 4 } })).toEqual([
    4,
    about('another scale'),
  ]);
  expect(await said('image_id,adjudicated_dr_grade,adjudicated_gradable\na,2,1\nb,,0\nc,0,0\n')).toEqual([
    2,
    'ungradable',
    about('cannot be graded'),
  ]);
});

test('a column of grades under an unknown header is pointed out', async () => {
  const content = 'file,eye,field,Stufe,DR severity\na,L,1,3,R1\nb,R,2,0,R0\n';
  expect((await table(content)).unreadGrades).toEqual(['Stufe', 'DR severity']);
  expect((await table(content, { ignore: ['stufe'] })).unreadGrades).toEqual(['DR severity']);
  expect(await said(content, { layout: ['file', null, null, 'dr_grade'] })).toEqual([3, 0]);
});

test("a list's totals, notes and errors are not patients", async () => {
  const lines = [
    '007,Ann Test,2026-03-04',
    'MRN 12,Bob Sample,2026-03-04',
    'MRN 13,,',
    '8,,',
    'Total: 4,,',
    'Total,4,',
    'Gesamt,4,',
  ];
  expect(
    await said(
      ['patient,name,date', ...lines, 'Printed by reception,,', '#N/A,Cy,', 'NULL,Di,2026-03-04'].join('\n'),
    ),
  ).toEqual([
    ...['007', 'MRN 12', 'MRN 13', '8'],
    ...Array<unknown>(4).fill(about('a total or a note')),
    expect.stringMatching(/error|note/),
    about('names no patient'),
  ]);
  expect(await said('patient\nAnn Test\nBob Sample\nTotal: 2\n')).toEqual([
    'Ann Test',
    'Bob Sample',
    about('total'),
  ]);
});

test("of two identifiers the clinic's own is used, and a booking's diagnosis is no grade", async () => {
  const list = 'NHS number,Hospital number,Diagnosis\n999 000 0001,H7,Type 2\n';
  expect(await table(list)).toMatchObject({ layout: [null, 'patient', null] });
  expect(await said(list)).toEqual(['H7']);
});

test('a person can settle the order of dates, which then holds for all of them', async () => {
  expect(
    await read('patient,date\n1,03/04/2026\n2,25/04/2026\n3,2026043\n', { dates: 'month-first' }),
  ).toMatchObject([
    { labels: { date: '2026-03-04' } },
    { problem: about('not a date') },
    { problem: about('not a date') },
  ]);
});

test('any notes beside the grades leave each row read rightly, or left out with a cause', async () => {
  const note = fc.string({ unit: fc.constantFrom('"', ',', ';', '\t', '\n', ' ', 'a', 'é', '=') });
  const rows = fc.array(fc.record({ note, grade: fc.integer({ min: 0, max: 4 }) }), {
    minLength: 1,
    maxLength: 5,
  });
  await fc.assert(
    fc.asyncProperty(rows, async (written) => {
      const found = await said(
        toCsv(
          ['file', 'note', 'grade'],
          written.map((row, i) => ({ ...row, file: `p${i}` })),
        ),
      );
      expect(found).toEqual(
        written.map((row, i) =>
          row.note.includes('\n') && found[i] !== row.grade ? about('stray quotation') : row.grade,
        ),
      );
    }),
    { numRuns: 40 },
  );
});
