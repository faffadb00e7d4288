import { expect, test } from 'vitest';
import { readLabels } from '../../../electron/engine/formats/labels.ts';
import { scratch } from '../../support/files.ts';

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
