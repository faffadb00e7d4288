import { _electron, expect, type ElectronApplication } from '@playwright/test';
import { spawn } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { findElectron, ROOT, SANDBOX_FLAGS } from '../../../scripts/tools.ts';
import type { DesktopBridge } from '../../../shared/desktop.ts';
import { redfree, redfreeJson, serve } from '../../support/cli.ts';
import { sample } from '../../support/pictures.ts';
import { saved } from '../editor.ts';
import { answer, goTo, photoShown, projectMenu, rowsOf, signInAs, test } from '../page.ts';

const executablePath = findElectron() ?? '';
const args = [...SANDBOX_FLAGS, ROOT];

/** A test cannot click a native dialog, so it answers in the user's place. */
async function chooseInDialogs(app: ElectronApplication, path: string) {
  await app.evaluate(({ dialog }, chosen) => {
    dialog.showOpenDialog = (...args: unknown[]) => {
      process.env.DIALOG_OPENED_IN = (args[1] as { defaultPath?: string }).defaultPath;
      return Promise.resolve({ canceled: false, filePaths: [chosen] });
    };
  }, path);
}

test('the desktop app grades a folder, stays shut in, and outlives its engine', async ({ folder }) => {
  folder.write('card/eye.jpg', await sample().jpeg().toBuffer());
  const env = { ...process.env, REDFREE_HOME: folder.path('home') };
  const app = await _electron.launch({ executablePath, args, env });
  const page = await app.firstWindow();
  const holder = folder.path('home/Clinic/holder.json');
  const enginePid = () => Number(/"process":(\d+)/.exec(readFileSync(holder, 'utf8'))?.[1]);

  await test.step('import through the native dialog, view and grade', async () => {
    await page.getByRole('button', { name: 'New project' }).click();
    await answer(page, 'Project name', 'Clinic');
    await goTo(page, 'Annotation');
    await chooseInDialogs(app, folder.path('card'));
    const awake = () =>
      app.evaluate(({ powerSaveBlocker }) => [0, 1, 2, 3].some((id) => powerSaveBlocker.isStarted(id)));
    await page.getByRole('button', { name: 'Import', exact: true }).click();
    await expect.poll(awake).toBe(true);
    await expect(rowsOf(page)).toHaveText([/eye.jpg.*[01] ·/]);
    await expect.poll(awake).toBe(false);
    await photoShown(page);
    await page.keyboard.press('2');
    await answer(page, 'Your name', 'Grader A');
    await expect(page.getByTitle('Final grade')).toHaveText('2');
  });

  await test.step('the next dialog opens beside the last choice, and the page may reload', async () => {
    await page.keyboard.press('i');
    await expect.poll(() => app.evaluate(() => process.env.DIALOG_OPENED_IN)).toBe(folder.path());
    await Promise.all([page.waitForEvent('load'), page.evaluate(() => location.reload())]);
    await expect(page.getByTitle('Final grade')).toHaveText('2');
  });

  await test.step('a backup can be shown in the file manager, and no other folder', async () => {
    await app.evaluate(({ shell }) => (shell.showItemInFolder = (path) => (process.env.SHOWN = path)));
    await chooseInDialogs(app, folder.path('card'));
    await projectMenu(page, 'Back up');
    await page.getByRole('button', { name: 'Show the folder' }).click();
    await expect
      .poll(() => app.evaluate(() => process.env.SHOWN))
      .toContain(folder.path('card', 'Clinic backup'));
    const reveal = (path: string) => (window as unknown as { desktop: DesktopBridge }).desktop.reveal(path);
    expect(await page.evaluate(reveal, folder.path('card', '..', 'home'))).toBe(false);
  });

  await test.step('the page has no Node, no permissions and no way out', async () => {
    let reached = 0;
    await using elsewhere = createServer((_, response) => response.end(String(++reached))).listen(
      0,
      '127.0.0.1',
    );
    await once(elsewhere, 'listening');
    const url = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}/`;
    expect(await page.evaluate(() => ['require', 'process'].filter((name) => name in window))).toEqual([]);
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
    expect(await page.evaluate((to) => window.open(to) === null, url)).toBe(true);
    await expect(page.evaluate((to) => fetch(to), url)).rejects.toThrow();
    // Past the page's own policy, the session still refuses.
    const viaSession = app.evaluate(
      ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].webContents.session.fetch(to),
      url,
    );
    await expect(viaSession).rejects.toThrow(/BLOCKED_BY_CLIENT/);
    expect(reached).toBe(0);
  });

  await test.step('a second launch gives way to the first', async () => {
    expect(await once(spawn(executablePath, args, { env, stdio: 'ignore' }), 'exit')).toEqual([0, null]);
    expect(app.windows()).toHaveLength(1);
  });

  await test.step('a dead engine is started again on the same project', async () => {
    process.kill(enginePid(), 'SIGKILL');
    await expect(page.getByText('has been started again')).toBeVisible();
    await expect(page.getByTitle('Final grade')).toHaveText('2');
  });

  await test.step('the app waits for its engine to close the project', async () => {
    const pid = enginePid();
    const shell = app.process();
    process.kill(pid, 'SIGSTOP');
    const closed = app.close();
    await page.waitForEvent('close');
    await setTimeout(1500);
    const waited = shell.exitCode === null;
    process.kill(pid, 'SIGCONT');
    await closed;
    expect([waited, existsSync(holder)]).toEqual([true, false]);
  });
});

test('the desktop app joins a shared project, once its certificate is accepted', async ({ folder }) => {
  const project = folder.path('Team');
  await redfreeJson('import', project, folder.write('eye_left.jpg', await sample().jpeg().toBuffer()));
  await redfreeJson('run', project);
  await redfree(['user', 'add', project, 'Gil', '--role', 'grader'], {}, [], 'a long password');
  await using engine = await serve(folder.path('host'), project, '--listen', '127.0.0.1:0');
  const app = await _electron.launch({
    executablePath,
    args,
    env: { ...process.env, REDFREE_HOME: folder.path('home') },
  });
  const start = await app.firstWindow();
  async function join(response: number) {
    await app.evaluate(({ dialog }, response) => {
      process.env.ASKED = '';
      dialog.showMessageBox = (...args: unknown[]) => {
        process.env.ASKED = (args[1] as { detail: string }).detail;
        return Promise.resolve({ response, checkboxChecked: false });
      };
    }, response);
    await start.getByRole('button', { name: 'Join a shared project' }).click();
    await answer(start, "The shared project's address", engine.url);
  }

  await join(0);
  const { fingerprint256 } = new X509Certificate(readFileSync(folder.path('host/.certificate/sharing.pem')));
  await expect.poll(() => app.evaluate(() => process.env.ASKED)).toContain(fingerprint256);
  expect(app.windows()).toHaveLength(1);

  const [page] = await Promise.all([app.waitForEvent('window'), join(1)]);
  await signInAs(page, 'Gil');
  expect(await page.evaluate(() => 'desktop' in window)).toBe(false);
  await goTo(page, 'Annotation', 'Annotate');
  await photoShown(page);
  await saved(page);
  await goTo(page, 'Annotation', 'Photos');
  await photoShown(page);
  await page.keyboard.press('2');
  await expect(page.getByTitle('Final grade, by Gil')).toHaveText('2');

  await engine.kill();
  await using _ = await serve(folder.path('another host'), project, '--listen', new URL(engine.url).host);
  await expect(page.getByText('does not answer, so nothing can be saved')).toBeVisible();
  await expect(page.evaluate(() => fetch('/api/state'))).rejects.toThrow();
  await app.close();
});
