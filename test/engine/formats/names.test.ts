import fc from 'fast-check';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toCsv } from '../../../electron/engine/formats/csv.ts';
import { listFiles } from '../../../electron/engine/formats/folders.ts';
import { maskStems } from '../../../electron/engine/formats/results.ts';
import { scratch } from '../../support/files.ts';

const names = async (...args: Parameters<typeof listFiles>) =>
  (await listFiles(...args)).map((file) => file.name);

test("folders are listed in natural order, without the systems' side files", async () => {
  const all = [
    '10.jpg',
    '9.jpg',
    '诊所 2/Müller.JPEG',
    '._9.jpg',
    '.DS_Store',
    'Thumbs.db',
    '__MACOSX/9.jpg',
    'out/a.png',
  ];
  using folder = scratch(Object.fromEntries(all.map((name) => [name, ''])));
  expect(await names([folder.path()], { except: [folder.path('out')] })).toEqual([
    '9.jpg',
    '10.jpg',
    '诊所 2/Müller.JPEG',
  ]);
});

test('two cards with the same names stay apart, and a file given twice counts once', async () => {
  using folder = scratch({ 'a/DCIM/1.jpg': '', 'b/DCIM/1.jpg': '', 'b/DCIM/2.jpg': '' });
  const paths = ['a/DCIM', 'b/DCIM', 'b/DCIM/2.jpg'].map((name) => folder.path(name));
  expect(await names(paths)).toEqual(['a/DCIM/1.jpg', 'b/DCIM/1.jpg', '2.jpg']);
});

test('a loop of links ends, and a broken link is a row', async () => {
  using folder = scratch({ 'a/1.jpg': '' });
  symlinkSync(folder.path(), folder.path('a/loop'));
  symlinkSync(folder.path('gone'), folder.path('b.jpg'));
  expect(await listFiles([folder.path()])).toMatchObject([
    { name: 'a/1.jpg' },
    { problem: 'This file or folder does not exist.' },
  ]);
});

test('masks drop the extension unless that would make two alike', () => {
  expect(maskStems(['a.jpg', 'a.png', 'v1.2/b', 'c.JPG'])).toEqual(['a.jpg', 'a.png', 'v1.2/b', 'c']);
  const name = fc
    .array(fc.constantFrom('a', 'A', '.jpg', '.png', ' (2)'), { minLength: 1, maxLength: 4 })
    .map((p) => `x${p.join('')}`);
  fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 12 }), (files) => {
      expect(new Set(maskStems(files).map((stem) => stem.toLowerCase())).size).toBe(files.length);
    }),
  );
});

test('text stays text in a spreadsheet, and numbers stay numbers', () => {
  const rows = ['=1+1.jpg', '@x', '-2+3', 'a,"b"', -4].map((file) => ({ file }));
  expect(toCsv(['file'], rows)).toBe(`file\n'=1+1.jpg\n'@x\n'-2+3\n"a,""b"""\n-4\n`);
});
