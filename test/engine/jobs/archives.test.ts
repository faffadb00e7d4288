import { strToU8, zipSync } from 'fflate';
import { existsSync, symlinkSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { listFiles } from '../../../electron/engine/formats/folders.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { allPhotos, refusedFiles } from '../../../electron/engine/project/photos.ts';
import { scratch } from '../../support/files.ts';
import { dotFile, filesUnder, photo, projectAt } from '../../support/projects.ts';

const worker = new WorkerProcess();
afterAll(() => worker.close());

const causes = (refused: { name: string; reason: string }[]) =>
  Object.fromEntries(refused.map(({ name, reason }) => [name, reason]));
const about = (text: string) => expect.stringContaining(text) as unknown;

/** Alters the first file's record in the ZIP's directory. */
function altered(zip: Uint8Array, offset: number, value: number) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(value, bytes.indexOf('PK\x01\x02', 0, 'latin1') + offset);
  return bytes;
}

test('a ZIP file is imported as its folder would be, twice over, and leaves nothing unpacked', async () => {
  using folder = scratch({
    'in/day.zip': zipSync({
      'day/Müller/a.png': await photo(1),
      'day/Müller/a_MA.png': await dotFile(1),
      'day/grades.csv': strToU8('file,grade\nMüller/a.png,3\n'),
      'day/bad.jpg': strToU8('no picture'),
      'day/b.png': await photo(2),
      'day/42.zip': zipSync({ 'c.png': await photo(3), 'deep.zip': zipSync({ 'd.png': await photo(4) }) }),
      '__MACOSX/day/._b.png': strToU8('x'),
    }),
    'in/day/b.png': await photo(2),
  });
  using project = projectAt(folder.path('p'), worker);
  folder.write('p/cache/uploads/unpacked-before-a-crash/x.png', 'x');
  expect(await project.import(folder.path('in'))).toMatchObject({ added: 3, layers: 1, labels: 1 });
  expect(await project.import(folder.path('in'))).toMatchObject({ added: 0, known: 3, layers: 0, labels: 0 });
  expect(allPhotos(project.db).map(({ name }) => name)).toEqual([
    'day/b.png',
    'day/42/c.png',
    'day/Müller/a.png',
  ]);
  expect(causes(refusedFiles(project.db))).toEqual({
    'day/bad.jpg': about('not a picture'),
    'day/42/deep.zip': about('inside two others'),
  });
  expect(filesUnder(folder.path('p/cache/uploads'))).toEqual([]);
});

test('a ZIP file that is damaged, locked, too large or leads out of its folder is refused with the cause', async () => {
  const png = await photo(1);
  const one = zipSync({ 'a.png': png });
  using folder = scratch({
    'in/up.zip': zipSync({ 'a.png': png, '../../../../../../out.png': png }),
    'in/back.zip': zipSync({ '..\\out.png': png }),
    'in/cut.zip': one.subarray(0, -10),
    'in/empty.zip': zipSync({}),
    'in/locked.zip': altered(one, 8, 0x80001),
    'in/changed.zip': altered(one, 16, 1),
    'in/huge.zip': altered(one, 24, 2e9),
    'in/understated.zip': altered(one, 24, 10),
    'in/link.zip': zipSync({ 'a.png': [strToU8('elsewhere'), { os: 3, attrs: 0o120777 << 16 }] }),
  });
  using project = projectAt(folder.path('p'), worker);
  const { added, refused } = await project.import(folder.path('in'));
  expect(causes(refused)).toEqual({
    'up.zip': about('leads out'),
    'back.zip': about('leads out'),
    'cut.zip': about('cut short'),
    'empty.zip': about('is empty'),
    'locked.zip': about('password'),
    'changed/a.png': about('damaged'),
    'huge.zip': about('far more'),
    'understated/a.png': about('damaged'),
    'link/a.png': about('a link'),
  });
  expect([added, existsSync(folder.path('out.png'))]).toEqual([0, false]);
});

test.skipIf(process.platform === 'win32')(
  'a folder is listed once, under its own name, and broken links say what they are',
  async () => {
    using folder = scratch({ 'in/visits/x.png': '', 'other/y.png': '' });
    const links = {
      latest: 'visits',
      'visits/loop': '..',
      self: 'self',
      dead: 'nowhere',
      one: '../other',
      two: '../other',
    };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, folder.path('in', link));
    expect((await listFiles([folder.path('in')])).map(({ name, problem }) => [name, problem])).toEqual([
      ['dead', about('does not exist')],
      ['one/y.png', undefined],
      ['self', about('back to itself')],
      ['visits/x.png', undefined],
    ]);
  },
);

test('side files are refused as text, and still keep their masks from a namesake', async () => {
  using folder = scratch({
    'a/1.png': 'text',
    'a/1_MA.png': await dotFile(1),
    'b/1.png': await photo(1),
    'b/1.txt': 'A note',
  });
  using project = projectAt(folder.path('p'), worker);
  expect(causes((await project.import(folder.path())).refused)).toEqual({
    'a/1.png': about('plain text'),
    'a/1_MA.png': about('could not be imported'),
    'b/1.txt': about('plain text'),
  });
});
