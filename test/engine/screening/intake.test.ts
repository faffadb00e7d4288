import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { dicomFile } from '../../support/dicom.ts';
import { filesUnder, photo } from '../../support/projects.ts';
import { visitRead } from '../../support/reads.ts';
import { everyPhoto } from '../../support/lists.ts';

type Day = Awaited<ReturnType<typeof clinic>>;
const grouping = async (day: Day) =>
  (await day.visits()).map(({ identifier, date, photos }) => [
    identifier,
    date,
    photos.map(({ eye }) => eye).join(),
  ]);

test('DICOM tags and tables group at once, names only when confirmed, and a repeat adds nothing', async () => {
  using day = await clinic({
    ...bothEyes('007', 10, { PatientName: 'Lee^Ann' }),
    'in/a.png': await photo(1),
    'in/list.csv': 'file,patient,eye,date\na,7,OS,2026-03-05\n',
    'in/p/15_left.png': await photo(2),
    'in/p/15_right.png': await photo(3),
  });
  const stated = [
    ['007', '2026-03-04', 'left,right'],
    ['7', '2026-03-05', 'left'],
  ];
  expect(await grouping(day)).toEqual([...stated, [null, null, 'left'], [null, null, 'right']]);
  await day.api.screening.regroup.mutate((await day.api.screening.intake.query('')).proposals);
  await day.bring('in');
  expect(await grouping(day)).toEqual([...stated, ['15', null, 'left,right']]);
  expect((await everyPhoto(day.api)).refused).toEqual([]);
});

test('one identifier with two names is not merged, and one picture under two patients is flagged', async () => {
  using day = await clinic({
    'in/1.dcm': dicomFile(1, { PatientID: '5', PatientName: 'Lee^Ann' }),
    'in/2.dcm': dicomFile(2, { PatientID: '5', PatientName: 'Okafor^Ben' }),
    'in/a/left.png': await photo(1),
    'in/b/left.png': await photo(1),
  });
  expect((await everyPhoto(day.api)).refused).toMatchObject([
    { name: '2.dcm', reason: expect.stringContaining('another name') as unknown },
  ]);
  await day.api.screening.regroup.mutate((await day.api.screening.intake.query('')).proposals);
  expect((await day.visits()).map(({ identifier, warnings }) => [identifier, warnings.length])).toEqual([
    ['5', 0],
    [null, 0],
    ['a', 1],
    ['b', 1],
  ]);
});

test("a card's visits are proposed from capture times, against the clinic's list", async () => {
  const shot = async (n: number, time: string) =>
    sharp(await photo(n * 9))
      .withExif({ IFD2: { DateTimeOriginal: `2026:03:04 ${time}` } })
      .jpeg()
      .toBuffer();
  using day = await clinic({
    'in/IMG_0001.JPG': await shot(1, '09:00:00'),
    'in/IMG_0002.JPG': await shot(2, '09:01:00'),
    'in/IMG_0003.JPG': await shot(3, '09:20:00'),
    'in/list.csv': 'patient,date\n01,2026-03-04\n02,2026-03-04\n03,2026-03-05\n',
  });
  const { proposals } = await day.api.screening.intake.query('');
  expect(proposals).toMatchObject([
    { patient: '01', photoIds: [1, 2] },
    { patient: '02', photoIds: [3] },
  ]);
  expect((await day.visits()).map(({ identifier }) => identifier)).toEqual([null, null, null]);
  await day.api.screening.regroup.mutate(proposals);
  expect(await day.api.screening.intake.query('')).toMatchObject({
    proposals: [],
    booked: [{ identifier: '03' }],
  });
});

test('a watched folder takes a file once it is whole', async () => {
  using day = await clinic(bothEyes('1', 10));
  const listed = () => everyPhoto(day.api);
  mkdirSync(day.folder.path('camera'));
  await day.api.screening.watch.mutate(day.folder.path('camera'));
  const bytes = await photo(1);
  const path = day.folder.write('camera/42/left.png', bytes.subarray(0, 60));
  await vi.waitUntil(async () => (await listed()).refused.length === 1, { timeout: 60_000, interval: 200 });
  expect((await listed()).entries).toHaveLength(2);
  appendFileSync(path, bytes.subarray(60));
  await vi.waitUntil(async () => (await listed()).entries.length === 3, { timeout: 60_000, interval: 200 });
  expect(await listed()).toMatchObject({ entries: [{}, {}, { name: '42/left.png' }], refused: [] });
});

test("an erased patient is in no byte of the project's folder, and the others are untouched", async () => {
  const tags = { PatientName: 'Zebedee^Q' };
  using day = await clinic({
    ...bothEyes('XY-9911', 10, tags),
    ...bothEyes('XY-9911', 20, { ...tags, StudyDate: '20250101' }),
    ...bothEyes('kept', 30),
    'in/XY-9911.jpg': '',
  });
  const { id } = await day.sign('A', visitRead({}, {}, { note: 'Zebedee asked to be erased' }));
  const traces = () =>
    filesUnder(day.folder.path('p')).filter((name) =>
      /XY-9911|Zebedee/.test(readFileSync(day.folder.path('p', name), 'latin1')),
    );
  expect(traces().length).toBeGreaterThan(4);
  await day.api.screening.erase.mutate(id);
  expect(traces()).toEqual([]);
  expect(await grouping(day)).toEqual([['kept', '2026-03-04', 'left,right']]);
  expect(filesUnder(day.folder.path('p/photos'))).toHaveLength(2);
});
