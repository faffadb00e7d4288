import { expect, type Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { available } from '../../../scripts/tools.ts';
import { policyOf, savePolicy } from '../../../electron/engine/project/policy.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { readCsv, redfree, redfreeJson, serve, serveThrough } from '../../support/cli.ts';
import { bothEyes } from '../../support/clinic.ts';
import type { Scratch } from '../../support/files.ts';
import { PASSWORD } from '../../support/team.ts';
import { clinicNetwork, mayMakeNamespaces } from '../namespaces.ts';
import { expectAccessible, goTo, signInAs, test, titleOnScreen, watchForFaults } from '../page.ts';

async function projectOf(folder: Scratch, patients: number) {
  for (let n = 1; n <= patients; n++)
    for (const [name, bytes] of Object.entries(bothEyes(`P${n}`, 2 * n, { PatientName: `Name^${n}` })))
      folder.write(name, bytes);
  await redfreeJson('import', folder.path('Clinic'), folder.path('in'));
  return folder.path('Clinic');
}

const signing = (page: Page) => page.getByRole('region', { name: 'Signing' });
const title = async (page: Page) => (await titleOnScreen(page).innerText()).slice(0, 2);

/** Ticks the right eye's features by their keys, and clears the left. */
async function signWith(page: Page, ...keys: string[]) {
  const patient = await title(page);
  await page.getByRole('button', { name: /^Left eye/ }).click();
  await page.keyboard.press('0');
  await page.getByRole('button', { name: /^Right eye/ }).click();
  for (const key of keys) await page.keyboard.press(key);
  await signing(page).getByRole('button', { name: /sign/i }).click();
  const signed = page.getByRole('contentinfo').getByText(new RegExp(`^${patient} .*Backspace`));
  const question = page.getByRole('dialog').getByRole('button', { name: 'Sign' });
  await signed.or(question).waitFor();
  if (await question.isVisible()) await question.click();
  await signed.waitFor();
  return patient;
}

test('three browsers on machines of their own grade, second-read and arbitrate at once', async ({
  folder,
}) => {
  test.skip(
    !available(mayMakeNamespaces() || undefined, 'Network namespaces', 'They need Linux, root and iproute2.'),
  );
  const project = await projectOf(folder, 4);
  {
    using open = openProject(project);
    savePolicy(open.db, { ...policyOf(open.db), protocol: 'nhs', secondRead: true, normalsPercent: 100 });
  }
  for (const [name, role] of [
    ['Gil', 'grader'],
    ['Gwen', 'grader'],
    ['Arb', 'arbitrator'],
  ])
    await redfree(['user', 'add', project, name, '--role', role], {}, [], PASSWORD);
  using network = clinicNetwork(folder);
  await using first = await network.desk();
  await using second = await network.desk();
  await using third = await network.desk();
  const host = () => serveThrough(network.onHost, folder.path('home'), project, '--listen', '0.0.0.0:8443');
  await using engine = await host();
  const desks = { Gil: first, Gwen: second, Arb: third };
  const [gil, gwen, arb] = Object.values(desks).map(({ page }) => page);
  await Promise.all(
    Object.entries(desks).map(async ([name, { page, hostAddress }]) => {
      await page.goto(`https://${hostAddress}:8443`);
      await signInAs(page, name);
    }),
  );
  const show = async (page: Page, filter: string, patient: string) => {
    await page.getByRole('combobox').first().selectOption({ label: filter });
    await page.getByRole('option', { name: new RegExp(`^${patient} `) }).click();
    await expect(titleOnScreen(page)).toContainText(patient);
  };

  await test.step('two graders who start together get different visits', async () => {
    await Promise.all([gil, gwen].map((page) => goTo(page, 'Screening', 'Visits')));
    await expect.poll(async () => [await title(gil), await title(gwen)].sort()).toEqual(['P1', 'P2']);
    await expect(gwen.getByRole('option', { name: /Gil is reading it/ })).toHaveCount(1);
    await gwen.getByRole('option', { name: /Gil is reading it/ }).click();
    await expect(gwen.getByText('Gil is reading this visit.')).toBeVisible();
    await expect(gwen.getByRole('region', { name: 'Signing' })).toHaveCount(0);
  });

  await test.step('a first read, a blind second read and an arbitration are signed at the same time', async () => {
    await show(gwen, 'Unread', 'P4');
    for (const patient of ['P1', 'P2']) {
      await show(gil, 'Unread', patient);
      await signWith(gil, 'w');
      await gil.getByRole('searchbox').blur();
    }
    await show(gil, 'Unread', 'P3');
    await show(gwen, 'Second read', 'P1');
    await expect(gwen.getByText(/R3A|Urgent/)).toHaveCount(0);
    await signWith(gwen, 'b');
    await show(gwen, 'Second read', 'P2');
    await goTo(arb, 'Screening', 'Visits');
    await show(arb, 'Arbitration', 'P1');
    await expect(arb.getByRole('group', { name: 'Earlier reads' })).toContainText(/R3A M0 P0.*R1 M0 P0/);
    expect(await Promise.all([signWith(gil, 'a'), signWith(gwen, 'w'), signWith(arb, 'w')])).toEqual([
      'P3',
      'P2',
      'P1',
    ]);
  });

  await test.step('a visit is released when its reader vanishes', async () => {
    await show(gil, 'Unread', 'P4');
    await gwen.getByRole('combobox').first().selectOption({ label: 'Unread' });
    await expect(gwen.getByRole('option', { name: /Gil is reading it/ })).toHaveCount(1);
    await gil.close();
    await expect(gwen.getByRole('option', { name: /is reading it/ })).toHaveCount(0);
  });

  await test.step('after the engine is killed, people sign in again and nothing is lost', async () => {
    await engine.kill();
    await expect(arb.getByText('Check the network')).toBeVisible();
    await using _ = await host();
    await signInAs(arb, 'Arb');
    await goTo(arb, 'Screening', 'Referrals');
    await expect(arb.getByRole('row', { name: /Urgent referral.*Signed/ })).toHaveCount(2);
  });
  await redfreeJson('export', project, '--format', 'grades', '--out', folder.path('out'));
  const signIns = readCsv(folder.path('out/audit.csv')).filter(({ action }) =>
    action.startsWith('Signed in'),
  );
  expect(new Set(signIns.map(({ actor, action }) => `${actor} ${action.split(' ').at(-1) ?? ''}`))).toEqual(
    new Set(['Gil 10.77.1.2', 'Gwen 10.77.2.2', 'Arb 10.77.3.2']),
  );
});

test('an administrator turns accounts on, overrides an outcome, prints a letter, and the screen locks', async ({
  page,
  folder,
}) => {
  const faults = watchForFaults(page);
  folder.write('home/settings.json', JSON.stringify({ grader: 'Ada' }));
  await using engine = await serve(folder.path('home'), await projectOf(folder, 2));
  await page.clock.install();
  await page.goto(engine.url);
  const fillAccount = async (name: string) => {
    await page.getByRole('textbox', { name: 'Name' }).fill(name);
    for (const box of ['New password', 'The same again']) await page.getByLabel(box).fill(PASSWORD);
    await page.keyboard.press('Enter');
  };

  await goTo(page, 'Team');
  await page.getByRole('button', { name: 'Turn on accounts' }).click();
  await fillAccount('Ada');
  await expect(page.getByRole('dialog')).toContainText(/\w{5}-\w{5}-\w{5}-\w{5}/);
  await page.getByRole('button', { name: 'I have kept it' }).click();
  await page.getByRole('button', { name: 'Add a person' }).click();
  await page.getByRole('dialog').getByLabel('Role').selectOption('annotator');
  await fillAccount('Ann');
  await expect(page.getByLabel('Role of Ann')).toHaveValue('annotator');
  await expectAccessible(page);

  await goTo(page, 'Screening', 'Visits');
  await signWith(page, 'b');
  await page.getByRole('option', { name: /^P1 / }).click();
  await page.getByRole('button', { name: 'Override' }).click();
  await page.getByLabel('New outcome').selectOption('severe');
  await page.getByRole('textbox', { name: 'Reason' }).fill('Only eye');
  await page.getByRole('button', { name: 'Sign the override' }).click();
  await expect(signing(page)).toContainText('Urgent referral');

  await goTo(page, 'Screening', 'Letters');
  await page.getByRole('button', { name: 'Eye clinic' }).click();
  await expect(page.getByRole('img', { name: 'Letter to the eye clinic, page 1' })).toBeVisible();
  await expectAccessible(page);
  const printed = await page.pdf({ format: 'A4' });
  expect(execFileSync('pdfinfo', ['-'], { input: printed, encoding: 'utf8' })).toMatch(/Pages: +1\n/);
  expect(execFileSync('pdftotext', ['-', '-'], { input: printed, encoding: 'utf8' }).trim()).toBe('');
  await page.getByRole('dialog').getByRole('button', { name: 'Mark as sent' }).click();
  await expect(page.getByText(/^Sent by Ada/)).toBeVisible();

  await page.clock.fastForward('16:00');
  await expect(page.getByText('The screen was locked')).toBeVisible();
  await expect(page.locator('body')).not.toContainText(/P1|Name, 1/);
  await expectAccessible(page);
  await signInAs(page, 'Ann');
  await expect(page.getByRole('navigation', { name: 'Workspaces' }).getByRole('button')).toHaveText([
    'Home',
    'Annotation',
    'Models',
    'Keys',
  ]);
  await goTo(page, 'Annotation', 'Annotate');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await page.keyboard.press('Shift+U');
  await signInAs(page, 'Ada');
  await goTo(page, 'Screening', 'Quality');
  await page.getByTitle('Read by Ada').click();
  await page.getByRole('dialog').getByRole('button', { name: /^P1 / }).click();
  await expect(titleOnScreen(page)).toContainText('P1');
  expect(faults).toEqual([]);
});

test('entries that could not be saved outlast a sign-out', async ({ page, folder }) => {
  const project = await projectOf(folder, 1);
  await redfree(['user', 'add', project, 'Gil', '--role', 'grader'], {}, [], PASSWORD);
  await using engine = await serve(folder.path('home'), project);
  await page.goto(engine.url);
  await signInAs(page, 'Gil');
  await goTo(page, 'Screening', 'Visits');
  await page.route(/keepUnsigned/, (route) => route.abort());
  const note = page.getByRole('textbox', { name: 'Note' });
  await note.fill('New vessels at the disc');
  await expect(page.getByText('What you entered is not kept')).toBeVisible();
  await note.blur();
  await page.keyboard.press('Shift+U');
  await page.unrouteAll();
  await signInAs(page, 'Gil');
  await expect(note).toHaveValue('New vessels at the disc');
});
