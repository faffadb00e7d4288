import { expect, type Page } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCsv, serve } from '../../support/cli.ts';
import { DATA, hasData } from '../../support/files.ts';
import { expectAccessible, test, titleOnScreen, watchForFaults } from '../page.ts';

async function keys(page: Page, ...all: string[]) {
  for (const key of all) await page.keyboard.press(key);
}

async function reply(page: Page, text: string) {
  await expect(page.getByRole('dialog').getByRole('textbox')).toBeFocused();
  await page.keyboard.press('Control+a');
  await page.keyboard.type(`${text}\n`);
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('twenty patients go from import to reports by keyboard alone', async ({ page, folder }) => {
  test.skip(!hasData());
  test.setTimeout(600_000);
  const faults = watchForFaults(page);
  const labels = readCsv(join(DATA, 'deepdrid/labels.csv')).filter(({ split }) => split === 'train');
  const patients = [...new Set(labels.map((row) => row.patient_id))].filter((_, i) => i % 15 === 0);
  const rows = labels.filter((row) => patients.includes(row.patient_id));
  for (const { file } of rows) folder.write(`card/${file}`, readFileSync(join(DATA, 'deepdrid', file)));
  const gradeOf = (patient: string, eye: string) =>
    Math.max(
      ...rows
        .filter((row) => row.patient_id === patient && row.eye === eye)
        .map((row) => Number(row.dr_grade)),
    );
  const worst = (patient: string) => Math.max(gradeOf(patient, 'right'), gradeOf(patient, 'left'));
  const abnormal = patients.filter((patient) => worst(patient) > 0);
  // The second grader will miss the disease in these.
  const disputed = abnormal.filter((patient) => worst(patient) >= 3).slice(0, 2);
  expect([patients.length, disputed.length]).toEqual([20, 2]);

  await using engine = await serve(folder.path('home'));
  page.on('filechooser', (chooser) => chooser.setFiles(folder.path('card')));
  await page.goto(engine.url);
  await expect(page.getByRole('heading', { name: 'Redfree' })).toBeVisible();
  await expectAccessible(page);
  await keys(page, 'n');
  await reply(page, 'Clinic');
  await expect(page.getByText('Drop photos or folders')).toBeVisible();
  await keys(page, 'i');
  await expect(page.getByRole('button', { name: '20 to confirm' })).toBeVisible({ timeout: 120_000 });

  async function become(grader: string) {
    await keys(page, 'Shift+U');
    await reply(page, grader);
    await expect(page.getByRole('button', { name: grader, exact: true })).toBeVisible();
  }

  await become('Grader A');
  await keys(page, 'Control+,', 'Space', 'Tab', '0');
  await expectAccessible(page);
  await keys(page, 'Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
  await keys(page, 'Alt+1');
  await expectAccessible(page);
  await keys(page, 'Control+Enter');
  await expect(page.getByRole('button', { name: 'Read 20 visits' })).toBeVisible();
  await keys(page, 'Alt+2');

  const waiting = (count: number) => page.getByText(`${count} of 20 visits wait for you`, { exact: true });
  const ready = () =>
    expect(
      page.getByRole('region', { name: 'Signing' }).getByRole('button', { name: /sign/i }),
    ).toBeEnabled();

  async function signWith(key: string, left: number) {
    await keys(page, key);
    await expect(waiting(left).or(page.getByRole('dialog'))).toBeVisible();
    if (await page.getByRole('dialog').isVisible()) await keys(page, 'y');
    await expect(waiting(left)).toBeVisible();
  }

  async function readAll(count: number, misses: string[] = []) {
    await expect(waiting(count)).toBeVisible();
    await keys(page, 'Home');
    const read = new Set<string>();
    const title = async () => (await titleOnScreen(page).innerText()).trim();
    for (let left = count - 1; left >= 0; left--) {
      await expect.poll(async () => read.has(await title())).toBe(false);
      await ready();
      const patient = await title();
      read.add(patient);
      if (worst(patient) === 0 || misses.includes(patient)) await signWith('n', left);
      else {
        await keys(page, String(gradeOf(patient, 'right')), 'ArrowLeft', String(gradeOf(patient, 'left')));
        await signWith('Enter', left);
      }
    }
  }

  await test.step('a held key signs nothing, and a wrong one is taken back', async () => {
    await ready();
    await expectAccessible(page);
    await page.evaluate(() => window.dispatchEvent(new KeyboardEvent('keydown', { key: 'n', repeat: true })));
    await expect(page.getByRole('dialog')).toBeHidden();
    await signWith('n', 19);
    await keys(page, 'Backspace');
    await expect(page.getByText('Your signature was taken back')).toBeVisible();
    await expect(waiting(20)).toBeVisible();
  });

  await readAll(20);
  await keys(page, 'Alt+3');
  await expect(page.getByText(`Unread: 0. Awaiting second read: ${abnormal.length}.`)).toBeVisible();
  await expect(page.getByRole('row', { name: /Urgent referral.*Provisional/ })).toHaveCount(
    abnormal.filter((patient) => worst(patient) >= 3).length,
  );
  await expectAccessible(page);

  await become('Grader B');
  await keys(page, 'Alt+2');
  await readAll(abnormal.length, disputed);
  await become('Grader C');
  await expect(waiting(2)).toBeVisible();
  await keys(page, 'Home');
  for (const left of [1, 0]) {
    await expect(page.getByRole('region', { name: 'Signing' })).toContainText('Start from one of the reads');
    await expect(page.getByRole('region', { name: 'Second read' })).toContainText('Routine recall');
    await keys(page, 'Shift+1');
    await ready();
    await signWith('Enter', left);
    await expect(page.getByRole('region', { name: 'Arbitration' })).toHaveCount(1 - left);
  }

  for (const [screen, sign] of [
    ['4', 'Grader A (rows) and Grader B'],
    ['5', 'Your grade'],
    ['6', 'seen close up'],
    ['7', 'nothing to compare'],
    ['8', 'Score the models'],
    ['9', 'It cannot'],
    ['r', 'Came with Redfree'],
    ['0', 'Run and compare'],
  ]) {
    await keys(page, `Alt+${screen}`);
    await expect(page.getByText(sign).first()).toBeVisible();
    await expectAccessible(page);
  }

  await keys(page, 'Alt+3', 'Control+e');
  await expectAccessible(page);
  await keys(page, 'Enter');
  const inPicker = async (name: string) => {
    const button = page.getByRole('button', { name, exact: true });
    await expect(button).toBeEnabled();
    while (!(await button.evaluate((element) => element === document.activeElement))) await keys(page, 'Tab');
    await keys(page, 'Enter');
  };
  await inPicker(folder.path('home'));
  await inPicker('Choose this folder');
  await expect(page.getByText('Exported 20 PDF reports and the referral list.')).toBeVisible({
    timeout: 180_000,
  });

  const out = folder.path(
    'home',
    readdirSync(folder.path('home')).find((name) => name.startsWith('Clinic reports')) ?? '',
  );
  expect(readdirSync(join(out, 'reports'))).toHaveLength(20);
  const referred = Object.fromEntries(
    readCsv(join(out, 'referrals.csv')).map((row) => [row.patient, row.outcome]),
  );
  expect(referred).toEqual(
    Object.fromEntries(
      patients.filter((p) => worst(p) >= 2).map((p) => [p, worst(p) >= 3 ? 'Urgent referral' : 'Referral']),
    ),
  );
  expect(faults).toEqual([]);
});
