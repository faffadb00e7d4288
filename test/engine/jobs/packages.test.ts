import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { addLandmark } from '../../../electron/engine/project/landmarks.ts';
import { layersOf } from '../../../electron/engine/project/layers.ts';
import { allPhotos, getPhoto } from '../../../electron/engine/project/photos.ts';
import { workOn } from '../../../electron/engine/project/photoWork.ts';
import { addRead } from '../../../electron/engine/project/reads.ts';
import { getVisit, visitIdOf } from '../../../electron/engine/project/visits.ts';
import { dicomFile } from '../../support/dicom.ts';
import { scratch } from '../../support/files.ts';
import { sample } from '../../support/pictures.ts';
import { dot, filesUnder, photo, projectAt } from '../../support/projects.ts';

const worker = new WorkerProcess();
afterAll(() => worker.close());

test('a package goes to a colleague and comes back, and nobody loses anything', async () => {
  using folder = scratch({
    'mine/1.png': await photo(1),
    'mine/2.png': await photo(2),
    'theirs/renamed.png': await photo(1),
  });
  using home = projectAt(folder.path('home'), worker);
  using away = projectAt(folder.path('away'), worker);
  let sent = 0;
  async function send(from: typeof home, to: typeof home) {
    const out = folder.path(`post ${++sent}`);
    await from.export({ format: 'package', out, photoIds: [1] });
    return to.import(out);
  }
  const work = ({ db }: typeof home) => workOn(db, getPhoto(db, 1));
  const layers = () =>
    layersOf(home.db, getPhoto(home.db, 1)).map(({ annotator, mask }) => [annotator, mask[0]]);

  await home.import(folder.path('mine'));
  await away.import(folder.path('theirs'));
  home.draw(1, 'A', 'MA', dot(1), false);
  home.draw(1, 'A', 'MA', dot(2));
  addRead(home.db, 1, { grader: 'A', stage: 'first', verdict: 2, edemaRisk: 1, modelVisible: false });
  addLandmark(home.db, 1, { kind: 'fovea', author: 'A', point: { x: 3.5, y: 4 } });
  expect(await send(home, away)).toMatchObject({ added: 0, known: 1, layers: 1, refused: [] });
  expect(allPhotos(away.db)).toHaveLength(1);
  expect(work(away)).toEqual(work(home));

  // Each works on, at the same time.
  away.draw(1, 'B', 'MA', dot(3));
  home.draw(1, 'A', 'MA', dot(4));
  await send(away, home);
  expect(layers()).toEqual([
    ['A', 4],
    ['B', 3],
  ]);
  expect(home.truths()[0]).toEqual({});
  const before = work(home);
  expect(await send(away, home)).toMatchObject({ layers: 0 });
  expect(work(home)).toEqual(before);

  // One name, edited in both places.
  away.draw(1, 'A', 'MA', dot(5));
  expect(await send(away, home)).toMatchObject({ forked: 1 });
  away.draw(1, 'A', 'MA', dot(6));
  expect(await send(away, home)).toMatchObject({ forked: 0, layers: 1 });
  expect(layers()).toEqual([
    ['A', 4],
    ['B', 3],
    ['A (2)', 6],
  ]);
});

test('a new project takes the photos from a package, and a damaged package is refused', async () => {
  using folder = scratch({ 'in/1.png': await photo(1) });
  using home = projectAt(folder.path('home'), worker);
  using away = projectAt(folder.path('away'), worker);
  await home.import(folder.path('in'));
  await home.export({ format: 'package', out: folder.path('out') });
  const bytes = readFileSync(folder.path('out/home.redfree'));
  const altered = Buffer.from(bytes);
  altered[bytes.indexOf('IDAT') + 8] ^= 1;
  for (const damaged of [bytes.subarray(0, bytes.length / 2), altered, 'words']) {
    const summary = await away.import(folder.write('damaged.redfree', damaged));
    expect([summary.added, summary.refused[0].reason]).toEqual([
      0,
      expect.stringContaining('damaged or cut short'),
    ]);
  }
  expect(await away.import(folder.path('out'))).toMatchObject({ added: 1 });
  expect(allPhotos(away.db)).toMatchObject([{ name: '1.png', width: 64, height: 48 }]);
});

test('a package carries no tags, and its photos still match their originals wherever it goes', async () => {
  using folder = scratch({
    'in/1.jpg': await sample(64)
      .withExif({ IFD0: { Artist: 'Zebedee' } })
      .jpeg()
      .toBuffer(),
    'in/2.dcm': dicomFile(90, { PatientID: 'XY-9911', PatientName: 'Zebedee', ImageLaterality: 'R' }),
  });
  using home = projectAt(folder.path('home'), worker);
  using away = projectAt(folder.path('away'), worker);
  using third = projectAt(folder.path('third'), worker);
  await home.import(folder.path('in'));
  await home.export({ format: 'package', out: folder.path('sent') });
  expect(readFileSync(folder.path('sent/home.redfree'), 'latin1')).not.toMatch(/Zebedee|XY-9911/);

  expect(await away.import(folder.path('sent'))).toMatchObject({ added: 2 });
  expect(getVisit(away.db, visitIdOf(away.db, 2))).toMatchObject({
    patientId: null,
    fields: [{ statedEye: 'right' }],
  });
  away.draw(2, 'B', 'MA', dot(3));
  await away.export({ format: 'package', out: folder.path('back') });
  // The third has the originals, but has never seen a package.
  await third.import(folder.path('in'));
  for (const [name, project] of Object.entries({ home, third })) {
    expect(await project.import(folder.path('back'))).toMatchObject({ added: 0, known: 2, layers: 1 });
    expect(project.truths()).toEqual([{}, { MA: 3 }]);
    expect(filesUnder(folder.path(name, 'photos'))).toHaveLength(2);
  }
  expect(await away.import(folder.path('in'))).toMatchObject({ added: 0, known: 2 });

  await home.export({ format: 'package', out: folder.path('whole'), keepMetadata: true });
  expect(readFileSync(folder.path('whole/home.redfree'), 'latin1')).toContain('XY-9911');
});

test("a package's grades are counted, and two tables that differ are named", async () => {
  using folder = scratch({
    '1.png': await photo(1),
    'four.csv': 'file,grade\n1,4\n',
    'none.csv': 'file,grade\n1,0\n',
  });
  using home = projectAt(folder.path('home'), worker);
  using away = projectAt(folder.path('away'), worker);
  await away.import(folder.path('1.png'), folder.path('four.csv'));
  await home.import(folder.path('1.png'), folder.path('none.csv'));
  await away.export({ format: 'package', out: folder.path('out') });
  expect(await home.import(folder.path('out'))).toMatchObject({
    grades: 1,
    refused: [{ reason: expect.stringMatching(/grade 0 here and 4 in the package/) as unknown }],
  });
  expect(await home.import(folder.path('out'))).toMatchObject({ grades: 0, refused: [] });
});
