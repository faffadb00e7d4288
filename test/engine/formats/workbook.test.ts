import { strToU8, zipSync } from 'fflate';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLabels } from '../../../electron/engine/formats/labels.ts';
import { readSheets } from '../../../electron/engine/formats/workbook.ts';
import { scratch } from '../../support/files.ts';

const FORMATS = ['General', '&quot;P&quot;0000', '0', '#,##0', 'd/m/yy', 'h:mm'];
const text = (cell: string, value: string) => `<c r="${cell}" t="inlineStr"><is><t>${value}</t></is></c>`;

/** Each sheet is the XML inside its `worksheet`. A cell's style is its place in FORMATS. */
function workbook(sheets: Record<string, string>, strings = '') {
  const names = Object.keys(sheets);
  const link = (id: string, type = id) => `<Relationship Id="${id}" Type="x/${type}" Target="${id}.xml"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook>${names.map((name) => `<sheet name="${name}" r:id="${name}"/>`).join('')}</workbook>`,
    'xl/_rels/workbook.xml.rels': [
      link('styles'),
      link('sharedStrings'),
      ...names.map((name) => link(name, 'worksheet')),
    ].join(''),
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml':
      `<numFmts>${FORMATS.map((code, i) => `<numFmt numFmtId="${200 + i}" formatCode="${code}"/>`).join('')}</numFmts>` +
      `<cellXfs>${FORMATS.map((_, i) => `<xf numFmtId="${200 + i}"/>`).join('')}<xf numFmtId="31"/></cellXfs>`,
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

async function cells(sheet: string, strings?: string) {
  using folder = scratch({ 'a.xlsx': workbook({ A: sheet }, strings) });
  return (await readSheets(folder.path('a.xlsx')))[0].lines.map((line) => line.cells);
}

test('a list that LibreOffice wrote, counting its dates from 1904, is read as it was shown', async () => {
  const { rows } = await readLabels(join(import.meta.dirname, 'libreoffice.xlsx'));
  const date = '2026-03-04';
  expect(rows).toMatchObject([
    {
      labels: {
        patient: { identifier: 'P0007', name: 'Łucja Próbna', birthDate: '1961-02-03' },
        date,
        time: '09:05',
      },
    },
    {
      labels: {
        patient: { identifier: '999 000 0001', name: '山田 花', birthDate: '1955-11-23' },
        date,
        time: '14:30',
      },
    },
    { line: 5, problem: expect.stringContaining('total') as unknown },
  ]);
});

test.each([
  ['<c s="1"><v>7</v></c>', 'P0007'],
  ['<c s="2"><v>2.5</v></c>', '2.5'],
  ['<c s="3"><v>1234</v></c>', '1234'],
  ['<c s="2"><v>1E+18</v></c>', '1e+18'],
  ['<c s="4"><v>46085</v></c>', '2026-03-04'],
  ['<c s="6"><v>46085.604166666664</v></c>', '2026-03-04 14:30'],
  ['<c s="5"><v>0.37847222222222221</v></c>', '09:05'],
  ['<c s="4" t="d"><v>1961-02-03T00:00:00Z</v></c>', '1961-02-03T00:00:00Z'],
  ['<x:c t="b"><x:v>1</x:v></x:c>', 'TRUE'],
  ['<c><f>1+1</f><v>2</v></c>', '2'],
  ['<c><f>1+1</f><v/></c>', '#VALUE!'],
  ['<c t="s"><v>0</v></c>', '山田 & 花'],
])('the cell %s reads as %s', async (cell, shown) => {
  const strings = '<si><r><t>山田 &amp;</t></r><r><t>_x0020_花</t></r><rPh><t>ヤマダ</t></rPh></si>';
  expect(await cells(`<row>${cell}</row>`, strings)).toEqual([[shown]]);
});

test('a cell merged downwards fills its rows, and far cells cost only what they hold', async () => {
  const sheet =
    `<row r="1">${text('A1', 'a')}${text('B1', '7')}<c r="XFC1" s="2"/></row>` +
    `<row r="1048576">${text('A1048576', 'b')}${text('XFD1048576', 'far')}</row><mergeCell ref="B1:B1048576"/>`;
  expect(await cells(sheet)).toEqual([
    ['a', '7'],
    ['b', '7', 'far'],
  ]);
});

test('of several sheets with a table, a person chooses; a cut workbook is refused', async () => {
  const list = (id: string) => `<row>${text('A1', 'Patient')}</row><row>${text('A2', id)}</row>`;
  const bytes = workbook({ Monday: list('1'), Tuesday: list('2') });
  using folder = scratch({
    'a.xlsx': bytes,
    'cut.xlsx': bytes.subarray(0, -30),
    'a.ods': zipSync({ 'content.xml': strToU8('') }),
  });
  expect(await readLabels(folder.path('a.xlsx'))).toMatchObject({
    fault: expect.stringContaining('Monday, Tuesday') as unknown,
    rows: [],
  });
  expect((await readLabels(folder.path('a.xlsx'), { sheet: 'Tuesday' })).rows).toMatchObject([
    { labels: { patient: { identifier: '2' } } },
  ]);
  await expect(readLabels(folder.path('cut.xlsx'))).rejects.toThrow(/damaged or cut short/);
  await expect(readLabels(folder.path('a.ods'))).rejects.toThrow(/Save it as xlsx or CSV/);
});
