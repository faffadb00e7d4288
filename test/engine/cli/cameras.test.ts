// What a photo's result takes from other photos: its camera's dust, and a partner that shows the macula.
import { range } from 'd3-array';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isInShard } from '../../../electron/engine/formats/shards.ts';
import { analyseProject } from '../../../electron/engine/jobs/analyseProject.ts';
import { dustSpots } from '../../../electron/engine/project/observations.ts';
import { readOriginal } from '../../../electron/engine/project/photoFiles.ts';
import { allPhotos } from '../../../electron/engine/project/photos.ts';
import { shownPrediction } from '../../../electron/engine/project/predictions.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { fieldOf } from '../../../electron/engine/project/visits.ts';
import { readCsv, redfreeJson } from '../../support/cli.ts';
import { SPECKS, throughCamera } from '../../support/dustyCamera.ts';
import { scratch } from '../../support/files.ts';
import { sample, svg } from '../../support/pictures.ts';
import { bundled } from '../../support/unseenCamera.ts';

test('shards share one camera profile, a project learns its own, and no file is changed', async () => {
  using folder = scratch();
  const names = range(30).map((n) => `${n}.png`);
  for (const [n, name] of names.entries()) folder.write(`in/${name}`, await throughCamera(n));
  const numbers = range(1, 41).filter((number) => names.some((name) => isInShard(name, { number, of: 40 })));
  const profiles = new Set<string>();
  for (const number of numbers.slice(0, 2)) {
    await redfreeJson(
      'analyze',
      folder.path('in'),
      '--shard',
      `${number}/40`,
      '--out',
      folder.path(`${number}`),
    );
    for (const row of readCsv(folder.path(`${number}`, 'results.csv'))) profiles.add(row.camera_profile);
  }
  expect([...profiles]).toEqual([expect.stringMatching(/^c-\w{10}$/)]);

  await redfreeJson('import', folder.path('p'), folder.path('in'));
  using project = openProject(folder.path('p'));
  const [photo] = allPhotos(project.db);
  await analyseProject({ project }, { models: bundled, only: new Set([photo.id]) });
  const prediction = shownPrediction(project.db, photo.id);
  expect(prediction?.findings).toMatchObject({ dust: { spots: SPECKS.length } });
  expect(dustSpots(project.db, prediction?.id ?? 0)).toHaveLength(SPECKS.length);
  expect(
    (await readOriginal(project.folder, photo)).equals(readFileSync(folder.path('in', photo.name))),
  ).toBe(true);
});

test("a field with no macula is graded only beside one of the same patient's same eye that shows it", async () => {
  const shadow = svg(
    700,
    700,
    '<filter id="soft" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="20"/></filter><circle cx="350" cy="350" r="75" opacity="0.9" filter="url(#soft)"/>',
  );
  const shaded = (quality: number) =>
    sample()
      .composite([{ input: shadow }])
      .jpeg({ quality })
      .toBuffer();
  using folder = scratch({
    'in/P01_left_1.jpg': await shaded(90),
    'in/P01_left_2.jpg': await sample().jpeg({ quality: 90 }).toBuffer(),
    'in/P01_right_1.jpg': await shaded(91),
    'in/P02_left_1.jpg': await shaded(92),
  });
  const expected = ['graded', 'graded', 'ungradable', 'ungradable'];
  await redfreeJson('analyze', folder.path('in'), '--out', folder.path('out'));
  const rows = readCsv(folder.path('out/results.csv'));
  expect(rows.map(({ status }) => status)).toEqual(expected);
  expect(rows[3]).toMatchObject({
    referable: 'yes',
    dr_grade: '',
    reason: expect.stringMatching(/macula/) as string,
  });

  await redfreeJson('import', folder.path('p'), folder.path('in'), '--group');
  await redfreeJson('run', folder.path('p'));
  using project = openProject(folder.path('p'));
  expect(allPhotos(project.db).map(({ id }) => fieldOf(project.db, id)?.prediction?.findings.status)).toEqual(
    expected,
  );
});
