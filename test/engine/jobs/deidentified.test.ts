import { range } from 'd3-array';
import { readFileSync, statSync } from 'node:fs';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { greyImage } from '../../../electron/engine/formats/maskImages.ts';
import { IDRID_LAYERS } from '../../../shared/layers.ts';
import { toPixels } from '../../../shared/masks/mask.ts';
import { readCsv, redfree, redfreeJson } from '../../support/cli.ts';
import { scratch } from '../../support/files.ts';
import { rectangle } from '../../support/masks.ts';
import { blank, sample, svg } from '../../support/pictures.ts';
import { filesUnder } from '../../support/projects.ts';

const SIZE = { width: 700, height: 700 };
const IDENTIFIERS = /Zebedee|XY-9911|2026.03.04/;
const folder = scratch();
const project = folder.path('p');
afterAll(folder[Symbol.dispose]);

const labelled = (x: number, y: number) =>
  sample()
    .composite([
      { input: svg(700, 700, `<text x="${x}" y="${y}" font-size="18" fill="#fff">Zebedee</text>`) },
    ])
    .withExif({ IFD0: { Artist: 'Zebedee' }, IFD2: { DateTimeOriginal: '2026:03:04 09:00:00' } })
    .jpeg()
    .toBuffer();

beforeAll(async () => {
  const photos = { corner: await labelled(8, 24), rim: await labelled(50, 130) };
  const mask = await greyImage(toPixels(rectangle(300, 300, 9, 9, SIZE), SIZE), SIZE)
    .png()
    .toBuffer();
  for (const [name, bytes] of Object.entries(photos)) {
    folder.write(`in/Zebedee ${name}.jpg`, bytes);
    for (const layer of IDRID_LAYERS) folder.write(`in/Zebedee ${name}_${layer}.png`, mask);
  }
  folder.write('in/Zebedee form.png', await blank(1));
  folder.write('in/list.csv', 'file,patient,name,eye,grade\nZebedee corner.jpg,XY-9911,Zebedee,left,1\n');
  await redfreeJson('import', project, folder.path('in'));
  await redfreeJson('run', project);
});

const exportTo = (out: string, format: string, ...flags: string[]) =>
  redfree(['export', project, '--format', format, '--out', folder.path(out), ...flags]);

test.each([['deidentified'], ['idrid', '--deidentify'], ['coco', '--deidentify']])(
  'a de-identified export holds no name, identifier, date, metadata or burned-in text: %s',
  async (format, ...flags) => {
    const { stdout, stderr } = await exportTo(format, format, ...flags);
    expect(stdout).toMatch(/Zebedee rim\.jpg.*across the rim/);
    expect(stderr).not.toMatch(IDENTIFIERS);
    const files = filesUnder(folder.path(format));
    for (const name of files)
      expect(name + readFileSync(folder.path(format, name), 'latin1')).not.toMatch(IDENTIFIERS);
    expect(readCsv(folder.path(format, `${format}-left-out.csv`))).toContainEqual({
      left_out: 'photo',
      reason: expect.stringContaining('across the rim') as unknown,
    });
    const rows = readCsv(folder.path(format, 'deidentified.csv'));
    expect(rows.map(({ file }) => file).sort()).toEqual(files.filter((name) => name.endsWith('.png')));
    for (const row of rows) {
      expect(row).toMatchObject({ eye: 'left', dr_grade: '1', patient: rows[0].patient });
      const corner = sharp(folder.path(format, row.file)).extract({
        left: 0,
        top: 0,
        width: 100,
        height: 40,
      });
      expect(new Set(await corner.raw().toBuffer())).toEqual(new Set([0]));
    }
    const again = await redfreeJson('import', folder.path(`${format} again`), folder.path(format));
    expect(again).toMatchObject({ layers: format === 'deidentified' ? 0 : 5 });
  },
);

test('a data set carries no tags unless they are asked for', async () => {
  const tagged = async (out: string, ...flags: string[]) => {
    await exportTo(out, 'coco', ...flags);
    return readFileSync(folder.path(out, 'images/Zebedee corner.jpg'));
  };
  expect((await tagged('bare')).toString('latin1')).not.toMatch(IDENTIFIERS);
  expect(await tagged('whole', '--keep-metadata')).toEqual(
    readFileSync(folder.path('in/Zebedee corner.jpg')),
  );
  expect(await exportTo('no', 'coco', '--deidentify', '--keep-metadata')).toMatchObject({ status: 1 });
  expect(await exportTo('no', 'package', '--deidentify')).toMatchObject({ status: 1 });
});

test('contact sheets show what would be exported, and never share a folder with it', async () => {
  const { stdout } = await exportTo('sheets', 'deidentified', '--contact-sheets', '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    shown: [{ sheet: 1, row: 1, column: 1, file: 'Zebedee corner.jpg' }],
    leftOut: [{ name: 'Zebedee form.png', reason: 'not a retina' }, { name: 'Zebedee rim.jpg' }],
  });
  expect(filesUnder(folder.path('sheets'))).toEqual(['.redfree-written', 'contact-sheet-1.jpg']);
  expect((await exportTo('sheets', 'deidentified')).stderr).toContain('may name patients');
  await exportTo('fewer', 'deidentified', '--except', '*corner*');
  expect(filesUnder(folder.path('fewer')).filter((name) => name.endsWith('.png'))).toEqual([]);
  for (const [format, ...flags] of [['package'], ['deidentified', '--contact-sheets']])
    expect((await exportTo('fewer', format, ...flags)).stderr).toContain('holds a de-identified export');
  await exportTo('named', 'grades');
  expect((await exportTo('named', 'deidentified')).stderr).toContain('may name patients');
});

test("neither the table's order nor the files' times follow the order of import", async () => {
  const picture = await sample(200).jpeg().toBuffer();
  const numbers = range(14).map((n) => String(n).padStart(2, '0'));
  using many = scratch(Object.fromEntries(numbers.map((n) => [`in/${n}.jpg`, picture])));
  many.write(
    'in/list.csv',
    `file,grade\n${numbers.map((n) => `${n},${Math.floor(Number(n) / 3)}\n`).join('')}`,
  );
  await redfreeJson('import', many.path('p'), many.path('in'));
  await redfreeJson('run', many.path('p'));
  await redfreeJson('export', many.path('p'), '--format', 'deidentified', '--out', many.path('out'));
  const rows = readCsv(many.path('out/deidentified.csv'));
  const written = (row: (typeof rows)[number]) => statSync(many.path('out', row.file)).mtimeMs;
  // By chance, one order in 34 million is that of the grades.
  for (const order of [rows, rows.toSorted((a, b) => written(a) - written(b))]) {
    const grades = order.map((row) => row.dr_grade);
    expect(grades).toHaveLength(14);
    expect(grades).not.toEqual(grades.toSorted());
  }
  await redfreeJson(
    'export',
    many.path('p'),
    '--format',
    'deidentified',
    '--out',
    many.path('sheets'),
    '--contact-sheets',
  );
  const sizeOf = async (n: number) => {
    const { width, height } = await sharp(many.path(`sheets/contact-sheet-${n}.jpg`)).metadata();
    return [width / 600, height / 600];
  };
  expect(await sizeOf(1)).toEqual([4, 3]);
  expect((await sizeOf(2))[1]).toBe(1);
});
