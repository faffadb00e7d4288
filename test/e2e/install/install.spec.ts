// Each way of installing gives a Redfree that grades a photo, with nothing of the checkout to lean on.
import { chromium, expect } from '@playwright/test';
import { execFileSync, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { cacheFolder, SAMPLE_PHOTO } from '../../../electron/engine/locations.ts';
import { ROOT, SANDBOX_FLAGS } from '../../../scripts/tools.ts';
import { readCsv } from '../../support/cli.ts';
import type { Scratch } from '../../support/files.ts';
import { packTarball, usersEnvironment } from '../installing.ts';
import { goTo, photoShown, rowsOf, test } from '../page.ts';

test.setTimeout(20 * 60_000);

function expectToGrade(folder: Scratch, redfree: string) {
  const cwd = folder.path('user');
  const env = usersEnvironment(folder);
  execSync(`${redfree} analyze "${folder.write('eye.jpg', readFileSync(SAMPLE_PHOTO))}" --out out`, {
    cwd,
    env,
  });
  expect(readCsv(join(cwd, 'out', 'results.csv'))).toMatchObject([{ status: 'graded', referable: 'no' }]);
}

function npmInstall(folder: Scratch, what: string) {
  folder.write('user/package.json', '{}');
  execSync(`npm install --no-audit --no-fund ${what}`, {
    cwd: folder.path('user'),
    env: usersEnvironment(folder),
  });
  expectToGrade(folder, 'npx --no-install redfree');
  const doctor = execSync('npx --no-install redfree doctor', {
    cwd: folder.path('user'),
    env: usersEnvironment(folder),
  });
  expect(doctor.toString()).toMatch(/onnx took/);
}

test('from the packed tarball, with no install scripts', ({ folder }) => {
  npmInstall(folder, `--ignore-scripts "${packTarball(folder)}"`);
});

test('from git', ({ folder }) => {
  npmInstall(folder, `"git+${pathToFileURL(ROOT).href}"`);
});

const PROGRAMS = [
  'linux-unpacked/redfree',
  'win-unpacked/Redfree.exe',
  'mac*/Redfree.app/Contents/MacOS/Redfree',
];

function buildApp(folder: Scratch) {
  const { ELECTRON_OVERRIDE_DIST_PATH: runtime } = process.env;
  // An older Electron lacks this fuse.
  const older = readFileSync(join(ROOT, 'electron-builder.yml'), 'utf8').replace(/.*grantFileProtocol.*/, '');
  const options = [
    '--dir',
    `-c.directories.output=${folder.path('built')}`,
    ...(runtime ? [`--config=${folder.write('builder.yml', `${older}\nelectronDist: ${runtime}`)}`] : []),
  ];
  execFileSync(process.execPath, [join(ROOT, 'node_modules', 'electron-builder', 'cli.js'), ...options], {
    cwd: ROOT,
  });
  renameSync(folder.path('built'), folder.path('Moved here'));
  return folder.path('Moved here', ...globSync(PROGRAMS, { cwd: folder.path('Moved here') }));
}

test('as an app', async ({ folder }) => {
  // The workflow names the program that an installer has put in place.
  const program = process.env.REDFREE_INSTALLED ?? buildApp(folder);
  mkdirSync(folder.path('user'));
  const resources =
    process.platform === 'darwin'
      ? join(program, '..', '..', 'Resources')
      : join(dirname(program), 'resources');
  // On Linux, empty file systems are laid over the checkout and the downloads, for these commands only.
  const hide = 'for each in "$0" "$1"; do mount -t tmpfs none "$each" || exit; done; shift; exec "$@"';
  const hidden =
    process.platform === 'linux' ? ['unshare', '-rm', 'sh', '-c', hide, ROOT, cacheFolder()] : [];
  const redfree = [...hidden.map((word) => `'${word}'`), `"${join(resources, 'engine', 'redfree')}"`].join(
    ' ',
  );
  expectToGrade(folder, redfree);
  const options = { cwd: folder.path('user'), env: usersEnvironment(folder) };
  expect(execSync(`${redfree} doctor`, options).toString()).toMatch(
    process.platform === 'linux' ? /^(?=.*native took).*onnx took/ : /onnx took/,
  );

  // Its fuses forbid the inspector that Playwright would launch it with.
  const [command, ...args] = [
    ...hidden,
    program,
    ...(hidden.length > 0 ? ['--no-sandbox'] : SANDBOX_FLAGS),
    '--remote-debugging-port=0',
  ];
  const app = spawn(command, args, options);
  const closed = once(app, 'exit');
  try {
    let address = '';
    for await (const line of createInterface(app.stderr))
      if ((address = /ws:\S+/.exec(line)?.[0] ?? '')) break;
    app.stderr.resume();
    // Attaching while the window is still blank never ends.
    const targets = async (): Promise<unknown> =>
      (await fetch(`http://${new URL(address).host}/json`)).json();
    await expect.poll(targets).toMatchObject([{ title: 'Redfree' }]);
    const browser = await chromium.connectOverCDP(address, { noDefaults: true });
    const pages = () => browser.contexts().flatMap((context) => context.pages());
    await expect.poll(pages).toHaveLength(1);
    const [page] = pages();
    await page.getByRole('button', { name: 'Try the sample' }).click();
    await goTo(page, 'Annotation');
    await expect(rowsOf(page).filter({ hasText: 'SIM-1_left.jpg' })).toHaveText(/[01] ·/);
    await photoShown(page);
    await page.screenshot({ path: test.info().outputPath('installed.png') });
  } finally {
    app.kill();
    await closed;
  }
});
