import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { isModelOutput } from '../../../electron/engine/formats/results.ts';
import { BUILT_IN_LAYERS } from '../../../shared/layers.ts';
import { REDFREE, readCsv, redfree, redfreeJson } from '../../support/cli.ts';
import { until } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { blank, sample } from '../../support/pictures.ts';

const eye = await sample().extend({ left: 100, background: '#000' }).jpeg({ quality: 95 }).toBuffer();

test('exit status is 2 for a wrong call and 1 for a failure, with nothing on standard output', async () => {
  using folder = scratch();
  for (const [status, ...args] of [
    ['2', 'analyse-this'],
    ['2', 'analyze', folder.path()],
    ['1', 'analyze', folder.path('missing'), '--out', folder.path('out')],
    ['1', 'analyze', folder.path(), '--out', folder.path('out'), '--models', folder.path()],
    ['1', 'import', folder.path('p'), folder.path('missing')],
    ['1', 'run', folder.path()],
  ]) {
    expect(await redfree(args), args.join(' ')).toMatchObject({ status: Number(status), stdout: '' });
  }
  expect(readdirSync(folder.path())).toEqual([]);
});

test('analyze writes a row for every file, and repeats only what has changed', async () => {
  using folder = scratch({
    'Ann Lee/eye.jpg': eye,
    'cut.jpg': eye.subarray(0, 9000),
    '=cap.png': await blank(0),
  });
  const args = ['analyze', folder.path(), '--out', folder.path('out'), '--masks', '--probabilities'];
  const first = await redfree(args);
  expect(first.status).toBe(0);
  expect(first.stderr).not.toMatch(/Ann Lee|cut\.jpg/);
  const rows = readCsv(folder.path('out/results.csv'));
  expect(rows).toMatchObject([
    {
      file: "'=cap.png",
      status: 'not_retina',
      dr_grade: '',
      referable: '',
      referable_probability: '',
      ma_count: '',
    },
    {
      file: 'Ann Lee/eye.jpg',
      status: 'graded',
      reason: '',
      referable: 'no',
      edema_risk: '0',
      eye: 'left',
      eye_source: 'model',
      myopia: expect.stringMatching(/^0\.0\d{3}$/) as string,
    },
    { file: 'cut.jpg', status: 'unreadable', dr_grade: '', referable: '' },
  ]);

  const image = (kind: string, layer: string) => folder.path(`out/${kind}/Ann Lee/eye_${layer}.png`);
  for (const layer of BUILT_IN_LAYERS)
    expect(await sharp(image('masks', layer)).metadata()).toMatchObject({
      width: 800,
      height: 700,
      channels: 1,
    });
  const [disc, chances] = await Promise.all(
    ['masks', 'probabilities'].map((kind) => sharp(image(kind, 'OD')).extractChannel(0).raw().toBuffer()),
  );
  expect(new Set(disc)).toEqual(new Set([0, 255]));
  expect(disc[Number(rows[1].disc_y) * 800 + Number(rows[1].disc_x)]).toBe(255);
  expect(new Set(chances).size).toBeGreaterThan(50);

  using elsewhere = scratch();
  for (const kind of ['masks', 'probabilities'])
    expect(isModelOutput(elsewhere.write('mine_EX.png', readFileSync(image(kind, 'EX'))))).toBe(true);
  expect(isModelOutput(elsewhere.write('mine_EX.png', await blank(0)))).toBe(false);

  expect(await redfreeJson(...args)).toMatchObject({ files: 3, reused: 2 });
  expect(readCsv(folder.path('out/results.csv'))).toEqual(rows);
  rmSync(image('masks', 'VS'));
  expect(await redfreeJson(...args)).toMatchObject({ reused: 1 });
  expect(existsSync(image('masks', 'VS'))).toBe(true);

  // The camera has used the name again.
  folder.write('Ann Lee/eye.jpg', await blank(1));
  expect(await redfreeJson(...args)).toMatchObject({ graded: 0, not_retina: 2, reused: 1 });
  expect(existsSync(image('masks', 'OD'))).toBe(false);
});

test('every back end gives the same answer, and WASM says that it is the slow one', async () => {
  using folder = scratch({ 'eye.jpg': eye });
  const doctor = await redfree(['doctor', '--json'], { REDFREE_BACKEND: 'wasm' });
  expect(JSON.parse(doctor.stdout)).toMatchObject({ backend: 'wasm' });
  const [best, ...others] = await Promise.all(
    ['', 'onnx', 'wasm'].map(async (REDFREE_BACKEND) => {
      const out = folder.path(`on ${REDFREE_BACKEND}`);
      const { stderr } = await redfree(['analyze', folder.path('eye.jpg'), '--out', out], {
        REDFREE_BACKEND,
      });
      expect(stderr.includes('slower WASM back end')).toBe(REDFREE_BACKEND === 'wasm');
      return readCsv(`${out}/results.csv`)[0];
    }),
  );
  for (const other of others) {
    expect(other).toMatchObject({ status: 'graded', dr_grade: best.dr_grade, he_count: best.he_count });
    expect(Number(other.referable_probability)).toBeCloseTo(Number(best.referable_probability), 2);
    for (const column of ['disc_x', 'fovea_y'])
      expect(Math.abs(Number(other[column]) - Number(best[column]))).toBeLessThan(2);
  }
});

test('import creates a project, and run analyses each photo once', async () => {
  using folder = scratch({ 'card/1.png': await blank(1), 'card/2.jpg': '' });
  const project = folder.path('project');
  expect(await redfreeJson('import', project, folder.path('card'))).toMatchObject({
    added: 1,
    refused: [{ name: '2.jpg', reason: 'The file is empty.' }],
  });
  expect(await redfreeJson('run', project)).toMatchObject({ analysed: 1 });
  expect(await redfreeJson('run', project)).toMatchObject({ analysed: 0 });
});

test('Ctrl+C lets go of the project, so that another machine can open it at once', async () => {
  using folder = scratch({ 'card/1.jpg': eye });
  await redfreeJson('import', folder.path('p'), folder.path('card'));
  const child = spawn(REDFREE[0], [REDFREE[1], 'run', folder.path('p')], { stdio: 'ignore' });
  const held = () => existsSync(folder.path('p/holder.json'));
  await until(held);
  child.kill('SIGINT');
  expect([await once(child, 'exit'), held()]).toEqual([[130, null], false]);
});
