// The packed package with Windows's binaries, under Wine. That shows that they load, and that paths, pipes and child
// processes work, but nothing of virus scanners, installers or graphics cards.
import { expect } from '@playwright/test';
import { execFileSync, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import sharp from 'sharp';
import { readCsv, redfreeJson } from '../../support/cli.ts';
import { signIn } from '../../support/engine.ts';
import { DATA } from '../../support/files.ts';
import { inWine, windowsNode } from '../../support/wine.ts';
import { packTarball, usersEnvironment } from '../installing.ts';
import { test } from '../page.ts';

test.setTimeout(30 * 60_000);

const IDRID = join(DATA, 'idrid', 'A. Segmentation');
const PHOTOS = 'Fotos für Zoë';

test('on Windows a day goes as it does on Linux, from a path with spaces and accents', async ({ folder }) => {
  const at = (...names: string[]) => folder.path('Clínica del Año', ...names);
  const seen = (...names: string[]) => inWine(at(...names));
  folder.write('Clínica del Año/package.json', '{}');
  const options = { cwd: at(), env: { ...usersEnvironment(folder), LC_ALL: 'C.UTF-8' } };
  execSync(
    `npm install --os=win32 --cpu=x64 --ignore-scripts --no-audit --no-fund "${packTarball(folder)}"`,
    options,
  );
  for (const name of globSync('**/IDRiD_5[5-8]*', { cwd: IDRID }))
    folder.write(join('Clínica del Año', PHOTOS, basename(name)), readFileSync(join(IDRID, name)));

  const [shell, ...start] = windowsNode(seen('node_modules/redfree/bin/redfree.js'));
  const redfree = (...args: string[]): unknown =>
    JSON.parse(execFileSync(shell, [...start, ...args, '--json'], { ...options, encoding: 'utf8' }));
  const project = seen('Proyecto ñ');

  await test.step('analysis is native, and gives the same grades', async () => {
    expect(redfree('doctor')).toMatchObject({ backend: 'onnx' });
    redfree(
      'analyze',
      seen(PHOTOS, 'IDRiD_55.jpg'),
      seen(PHOTOS, 'IDRiD_58.jpg'),
      '--out',
      seen('on windows'),
    );
    await redfreeJson(
      'analyze',
      at(PHOTOS, 'IDRiD_55.jpg'),
      at(PHOTOS, 'IDRiD_58.jpg'),
      '--out',
      at('on linux'),
    );
    const [windows, linux] = ['on windows', 'on linux'].map((name) => readCsv(at(name, 'results.csv')));
    expect(windows).toMatchObject(
      linux.map(({ file, dr_grade, edema_risk, referable }) => ({
        file,
        status: 'graded',
        dr_grade,
        edema_risk,
        referable,
      })),
    );
    for (const [i, { referable_probability: chance }] of linux.entries())
      expect(Number(windows[i].referable_probability)).toBeCloseTo(Number(chance), 2);
  });

  await test.step('import, run and retrain', () => {
    expect(redfree('import', project, seen(PHOTOS))).toMatchObject({ added: 4, refused: [] });
    expect(redfree('run', project)).toMatchObject({ analysed: 4 });
    expect(redfree('train', project, '--target', 'lesions', '--minutes', '0.2')).toMatchObject({
      version: 1,
      after: expect.any(Number),
    });
  });

  await test.step('export and back up, for Linux to read', async () => {
    expect(
      redfree('export', project, '--format', 'coco', '--partial', '--out', seen('COCO ü')),
    ).toMatchObject({
      exported: 4,
    });
    redfree('backup', project, '--out', seen('Copia de día'));
    expect(await redfreeJson('check', at('Copia de día'))).toMatchObject({ ok: true, photos: 4 });
  });

  await test.step('serve', async () => {
    const engine = spawn(shell, [...start, 'serve', project], options);
    const closed = once(engine, 'exit');
    try {
      const [address] = (await once(createInterface(engine.stdout), 'line')) as string[];
      let key = '';
      const { api, origin, headers } = await signIn(address, () => key);
      key = (await api.state.query()).project?.key ?? '';
      expect((await api.models.list.query()).versions).toHaveLength(1);
      const view = await fetch(`${origin}/api/photos/1/red-free`, { headers: headers() });
      expect(await sharp(await view.bytes()).metadata()).toMatchObject({ width: 4288, height: 2848 });
    } finally {
      engine.kill();
      await closed;
    }
  });
});
