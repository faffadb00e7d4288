import { afterAll, expect, test } from 'vitest';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { bookedWithoutPhotos } from '../../../electron/engine/project/bookings.ts';
import { allPhotos } from '../../../electron/engine/project/photos.ts';
import { readsOf } from '../../../electron/engine/project/reads.ts';
import { redfree } from '../../support/cli.ts';
import { scratch } from '../../support/files.ts';
import { photo, projectAt } from '../../support/projects.ts';

const worker = new WorkerProcess();
afterAll(() => worker.close());

const gradesIn = ({ db }: ReturnType<typeof projectAt>) =>
  allPhotos(db).map(({ id }) => readsOf(db, id).map(({ verdict }) => verdict));

test("a row's folder must not contradict the photo's, now or in a later import", async () => {
  using folder = scratch({
    'clinic-a/1.png': await photo(1),
    'clinic-a/2.png': await photo(2),
    'clinic-a/sub/b.png': await photo(3),
    'now.csv': 'file,grade\nclinic-b/1.png,4\nclinic-b/b.png,4\n',
    'later.csv':
      'file,grade\nclinic-b/b.png,4\nC:\\x\\sub\\b.png,1\nC:\\clinic-a\\1.png,2\nclinic-a/2.png,3\nclinic-b/2.png,3\n',
  });
  using project = projectAt(folder.path('p'), worker);
  expect(
    (await project.import(folder.path('clinic-a'), folder.path('now.csv'))).refused.map(
      ({ reason }) => reason,
    ),
  ).toEqual([
    'No photo is named clinic-b/1.png. There is a clinic-a/1.png, but that is in another folder.',
    'No photo is named clinic-b/b.png. There is a sub/b.png, but that is in another folder.',
  ]);
  expect((await project.import(folder.path('later.csv'))).refused.map(({ name }) => name.at(-1))).toEqual([
    '2',
    '5',
    '6',
  ]);
  expect(gradesIn(project)).toEqual([[2], [], [1]]);
});

test('rows with one cause are summed up, a rare cause is still listed, and a repeated row is stored once', async () => {
  const unmatched = Array.from({ length: 500 }, (_, i) => `x${i.toString(36)},1\n`).join('');
  using folder = scratch({
    'a.png': await photo(1),
    'a.csv': `file,grade\n${unmatched}${'a,2\n'.repeat(500)}a,9\n`,
  });
  using project = projectAt(folder.path('p'), worker);
  const { refused, unusable, labels } = await project.import(folder.path());
  expect([unusable, labels, gradesIn(project)]).toEqual([501, 1, [[2]]]);
  expect(refused.slice(9).map(({ name }) => name)).toEqual([
    'a.csv, line 11',
    'a.csv, line 1002',
    'a.csv, 490 more like line 2',
  ]);
});

test("Excel's Unicode text books patients at their times", async () => {
  const list = '\ufeffMRN\tName\tDate\tTime\r\n7\tŁucja\t2026-03-04\t2:30 PM\r\n';
  using folder = scratch({ 'list.txt': Buffer.from(list, 'utf16le') });
  using project = projectAt(folder.path('p'), worker);
  await project.import(folder.path('list.txt'));
  expect(bookedWithoutPhotos(project.db)).toMatchObject([
    { name: 'Łucja', date: '2026-03-04', time: '14:30' },
  ]);
});

test.skipIf(process.platform === 'win32')(
  "the command line reads the system's code page, says how it read the table, and mends the names with --encoding",
  async () => {
    using folder = scratch({ 'list.csv': Buffer.from('MRN,Name,Ward\n7,\xa3ucja,B\n', 'latin1') });
    const run = async (...flags: string[]) => {
      const { stdout } = await redfree(['import', folder.path('p'), folder.path('list.csv'), ...flags], {
        LC_ALL: 'ru_RU.UTF-8',
      });
      using project = projectAt(folder.path('p'), worker);
      return { stdout, name: bookedWithoutPhotos(project.db)[0].name };
    };
    const first = await run();
    expect(first.name).toBe('Јucja');
    expect(first.stdout).toMatch(
      /used: "MRN" as Patient ID, "Name" as Name\.\s+Columns not used: "Ward"\.\s+.*windows-1251/,
    );
    expect(await run('--encoding', 'cp1250')).toEqual({
      name: 'Łucja',
      stdout: expect.not.stringContaining('not usable') as unknown,
    });
  },
);

test('a placeholder is no patient, a time that may be after noon is refused, and x and y are a position', async () => {
  using folder = scratch({
    'in/a.png': await photo(1),
    'in/b.png': await photo(2),
    'in/c.png': await photo(3),
    'in/fovea.csv': 'file,patient,x,y\na,unknown,1,2\nb,unknown,3,4\nc,0,5,6\n',
    'in/from R.csv': 'X,file,grade\n1,a,2\n',
    'in/list.csv': 'patient,time\nP1,2:30\nP2,02:30\nANONYMOUS,9:00\n',
  });
  using project = projectAt(folder.path('p'), worker);
  expect((await project.import(folder.path('in'))).refused.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('may be in the afternoon'),
    expect.stringContaining('ANONYMOUS'),
  ]);
  const all = (sql: string) => project.db.prepare(sql).pluck().all();
  expect(all('SELECT identifier FROM patient ORDER BY 1')).toEqual(['0', 'P2']);
  expect([all('SELECT x FROM landmark ORDER BY 1'), gradesIn(project)[0]]).toEqual([[1.5, 3.5, 5.5], [2]]);
});
