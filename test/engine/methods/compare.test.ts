import { range, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { readMethodFolder } from '../../../electron/engine/methods/trainedMethod.ts';
import { runStudy } from '../../../electron/engine/jobs/study/runStudy.ts';
import { spreadLabels } from '../../../electron/engine/jobs/study/spreadLabels.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { METHOD_NAMES, METHODS, type MethodName } from '../../../shared/methods.ts';
import { learningParts } from '../../../electron/engine/project/learningParts.ts';
import { getPhoto } from '../../../electron/engine/project/photos.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { areaUnderRoc } from '../../../electron/engine/learning/statistics.ts';
import { isTrained, methodFilesOf } from '../../../electron/engine/project/trainedMethods.ts';
import { fieldOf, visitIdOf } from '../../../electron/engine/project/visits.ts';
import { erase } from '../../../electron/engine/screening/erase.ts';
import type { StudyResult } from '../../../shared/studies.ts';
import { FILTER_KEYS } from '../../../shared/views.ts';
import { readCsv, redfree, redfreeJson } from '../../support/cli.ts';
import { scratch } from '../../support/files.ts';
import { sample, svg } from '../../support/pictures.ts';
import { trueGrade, unseenCamera } from '../../support/unseenCamera.ts';

/** The sample, turned so that no two are copies. The diseased ones are strewn with blots that any method can see. */
async function eye(n: number) {
  const random = randomLcg(n);
  const blots = range(n % 2 ? 70 : 0).map(
    () => `<circle cx="${70 + 220 * random()}" cy="${70 + 220 * random()}" r="4" fill="#300"/>`,
  );
  const turned = await sample(360)
    .rotate(n * 15, { background: '#000' })
    .trim()
    .toBuffer();
  return sharp(turned)
    .resize(360, 360)
    .composite([{ input: svg(360, 360, blots.join('')) }])
    .png()
    .toBuffer();
}

const folder = scratch();
const path = await unseenCamera(
  folder,
  'p',
  22,
  'dr_grade,glaucoma',
  (n) => (n < 20 ? `${trueGrade(n)},${n % 2}` : null),
  eye,
);
afterAll(() => folder[Symbol.dispose]());

test.each<[MethodName, Record<string, number>, number, string]>([
  ['wang', { passes: 2 }, 2, 'Five-layer network'],
  ['drdr2', { epochs: 30 }, 28, 'Neural network'],
  ['prasad', {}, 4, 'Random forest, with lesion counts and areas (ours)'],
  ['grml', { neighbours: 3 }, 15, 'k-NN, both'],
  ['entropy', { steps: 6 }, 2, 'Plain photos'],
])(
  '%s learns plain disease, on the photos that retraining holds out, and what it saves is what it scored',
  async (method, settings, count, learner) => {
    using project = openProject(path);
    const { rows, labels } = await runStudy({ project }, { method, settings });
    expect(rows).toHaveLength(count + 1);
    expect(rows.find(({ name }) => name === learner)?.metrics.auc).toBeGreaterThan(0.85);
    const heldOut = [...learningParts(project.db)]
      .filter(([, part]) => part === 'held-out')
      .map(([id]) => id);
    expect(labels.heldOut).toBe(heldOut.length);

    using worker = new WorkerProcess();
    const files = methodFilesOf(project.db, method) ?? {};
    const cases = [];
    for (const photo of heldOut.map((id) => getPhoto(project.db, id))) {
      const side = fieldOf(project.db, photo.id)?.eye ?? null;
      const { chances } = await worker.run('gradeStoredByMethod', files, project.folder, photo, side);
      const referableFrom = METHODS[method].classOf?.[2];
      const chance = referableFrom ? sum(chances.slice(referableFrom)) : chances[0];
      cases.push({ truth: parseInt(photo.name) % 2 === 1, chance });
    }
    expect(areaUnderRoc(cases)).toBeCloseTo(rows[0].questions[0].auc ?? NaN);
  },
);

test('compare prints and exports its rows, and names a setting that it lacks', async () => {
  const { rows } = (await redfreeJson(
    'compare',
    path,
    '--method',
    'prasad',
    '--out',
    folder.path('out'),
  )) as StudyResult;
  expect(rows[1].metrics.auc).toBeGreaterThan(0.85);
  expect(readCsv(folder.path('out/prasad.csv')).map(({ name, auc }) => [name, Number(auc)])).toEqual(
    rows.map(({ name, metrics }) => [name, metrics.auc]),
  );
  expect(readdirSync(folder.path('out'))).toContain('prasad-roc-1.svg');
  expect((await redfree(['compare', path, '--method', 'prasad', '--set', 'epochs=3'])).stderr).toMatch(
    /no setting "epochs". It has: trees/,
  );
});

test('an exported method adds research columns to an analysis, and none for what cannot be graded', async () => {
  folder.write('new/eye.png', await sample(700).png().toBuffer());
  folder.write('new/small.png', await sample(200).png().toBuffer());
  const trained = folder.path('out/prasad-trained');
  const analyse = ['analyze', folder.path('new'), '--out', folder.path('graded'), '--method', trained];
  await redfreeJson(...analyse);
  const [graded, small] = readCsv(folder.path('graded/results.csv'));
  expect(METHODS.prasad.classes).toContain(graded.research_class);
  const chances = Object.entries(graded).filter(([column]) => /^research_.*_chance$/.test(column));
  expect(sum(chances, ([, chance]) => Number(chance))).toBeCloseTo(1);
  expect(small).toMatchObject({
    status: 'ungradable',
    referable: 'yes',
    research_method: 'prasad',
    research_class: '',
  });

  expect(readMethodFolder(join(trained, '..')).method).toBe('prasad');
  expect(() => readMethodFolder(folder.path('graded'))).toThrow(/holds no trained method/);

  appendFileSync(join(trained, 'fitted.json'), ' ');
  expect((await redfree(analyse)).stderr).toMatch(
    /not a usable trained method: its fitted.json has been altered/,
  );
  expect(readCsv(folder.path('graded/results.csv'))).toHaveLength(2);
});

test("labels spread to the unlabelled photos, on the network's features or the paper's", async () => {
  using project = openProject(path);
  using worker = new WorkerProcess();
  for (const features of ['network', 'paper'] as const)
    expect((await spreadLabels({ project, worker }, features)).photos.map(({ name }) => name)).toEqual([
      '021.png',
      '020.png',
    ]);
});

test("every filter keeps the photo's size and is a view of its own, and every method shows its stages", async () => {
  using project = openProject(path);
  using worker = new WorkerProcess();
  const from = folder.write(
    'wide.png',
    await sample(300).extend({ left: 60, background: '#000' }).png().toBuffer(),
  );
  const seen = new Set<string>();
  for (const filter of FILTER_KEYS) {
    await worker.run('filterFile', filter, from, folder.path(`${filter}.tif`));
    const { data, info } = await sharp(folder.path(`${filter}.tif`))
      .raw()
      .toBuffer({ resolveWithObject: true });
    expect([info.width, info.height], filter).toEqual([360, 300]);
    seen.add(data.toString('base64'));
    if (filter === 'red-free')
      expect(data.filter((_, i) => i % 3 === 0)).toEqual(
        await sharp(from).extractChannel(1).raw().toBuffer(),
      );
  }
  expect(seen.size).toBe(FILTER_KEYS.length);
  for (const method of METHOD_NAMES)
    expect(
      (await worker.run('methodStages', method, project.folder, getPhoto(project.db, 1))).length,
      method,
    ).toBeGreaterThan(1);
});

test("an erasure takes the graph, which holds each photo's features, and leaves the other trained methods", () => {
  using project = openProject(path);
  erase(project, { patientId: null, visitId: visitIdOf(project.db, 22) }, 'A');
  expect(METHOD_NAMES.filter((method) => !isTrained(project.db, method))).toEqual(['grml']);
});
