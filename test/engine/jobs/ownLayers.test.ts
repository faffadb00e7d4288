import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { readCsv, redfree, redfreeJson } from '../../support/cli.ts';
import { scratch } from '../../support/files.ts';
import { rectangle } from '../../support/masks.ts';
import { sample } from '../../support/pictures.ts';
import { projectAt } from '../../support/projects.ts';

test('an own layer is learnt, travels in a model folder, is measured, and changes no grade', async () => {
  using folder = scratch({ 'eye.jpg': await sample(600).jpeg().toBuffer() });
  const size = { width: 500, height: 500 };
  for (const left of [0, 250, 500])
    folder.write(
      `in/${left}.png`,
      await sample(1000)
        .extract({ left, top: 250, ...size })
        .png()
        .toBuffer(),
    );
  const project = folder.path('p');
  for (const name of ['Drusen', 'IRMA']) await redfreeJson('layers', project, '--add', name);
  const train = ['train', project, '--target', 'layers', '--minutes', '0.03'];
  expect((await redfree(train)).stderr).toMatch(/too few photos/);
  {
    using worker = new WorkerProcess();
    using open = projectAt(project, worker);
    await open.import(folder.path('in'));
    for (const id of [1, 2, 3]) open.draw(id, 'A', 'DRUSEN', rectangle(200, 200, 100, 100, size));
  }
  expect(await redfreeJson(...train)).toMatchObject({
    adopted: true,
    others: [{ name: 'Drusen, AUPR' }, { name: 'Drusen, Dice' }],
  });
  await redfreeJson('models', project, '--export', folder.path('models'));

  async function analyze(...options: string[]) {
    await redfreeJson('analyze', folder.path('eye.jpg'), '--out', folder.path('out'), '--masks', ...options);
    return [
      { ...readCsv(folder.path('out/results.csv'))[0], model: '' },
      existsSync(folder.path('out/masks/eye_DRUSEN.png')),
    ];
  }
  const [graded, proposed] = await analyze('--models', folder.path('models'), '--microns-per-pixel', '20');
  const [row] = readCsv(folder.path('out/photos.csv'));
  expect([proposed, row.drusen_source, row.irma_source, Number(row.od_area_um2)]).toEqual([
    true,
    'model',
    undefined,
    400 * Number(row.od_area_px),
  ]);
  expect(Number(row.vessel_density)).toBeGreaterThan(0.05);
  expect(await analyze()).toEqual([graded, false]);
  expect(existsSync(folder.path('out/photos.csv'))).toBe(false);
});
