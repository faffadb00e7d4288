// People change their minds, press a key twice, and reload.
import { expect, type Page } from '@playwright/test';
import { readdirSync } from 'node:fs';
import sharp from 'sharp';
import { redfreeJson } from '../../support/cli.ts';
import { bothEyes } from '../../support/clinic.ts';
import { servedEngine } from '../../support/engine.ts';
import type { Scratch } from '../../support/files.ts';
import { filesUnder, photo } from '../../support/projects.ts';
import { visitRead } from '../../support/reads.ts';
import { expectAccessible, goTo, photoShown, rowsOf, test, titleOnScreen } from '../page.ts';

async function openClinic(page: Page, folder: Scratch, files: Record<string, Uint8Array | string>) {
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  await redfreeJson('import', folder.path('p'), folder.path('in'));
  const engine = await servedEngine(folder.path('home'), folder.path('p'));
  const { api } = engine;
  await api.setGrader.mutate('A');
  await page.goto(await api.invite.mutate());
  await goTo(page, 'Screening');
  await expect(page.getByRole('listbox')).toBeVisible();
  async function sign(grader: string, visitId: number, read: ReturnType<typeof visitRead>) {
    await api.setGrader.mutate(grader);
    const { id, version } = await api.screening.visit.query(visitId);
    await api.screening.sign.mutate({ visitId: id, version, read });
  }
  return { ...engine, sign };
}

const eyeRow = (page: Page, side: string) => page.getByRole('button', { name: new RegExp(`^${side} `) });
const signing = (page: Page) => page.getByRole('region', { name: 'Signing' });
const dialog = (page: Page, name: string | RegExp) => page.getByRole('dialog', { name });

test('a visit keeps what was entered, and an export takes the visit that is open', async ({
  page,
  folder,
}) => {
  await using clinic = await openClinic(page, folder, { ...bothEyes('one', 10), ...bothEyes('two', 20) });

  await test.step('an eye has no grade until it is given one, and a second press does not take it away', async () => {
    await expect(eyeRow(page, 'Right')).toContainText('Not graded yet');
    await expect(signing(page)).not.toContainText('Routine recall');
    for (const key of '33') await page.keyboard.press(key);
    await expect(eyeRow(page, 'Right')).toContainText('3 · Severe');
  });

  await test.step('a menu does not take the keys', async () => {
    await page.getByRole('combobox', { name: 'Show' }).focus();
    await page.keyboard.press('u');
    await expect(eyeRow(page, 'Right')).toContainText('3 · Severe');
    await expect(page.getByRole('button', { name: 'Ungradable' })).toHaveAttribute('aria-pressed', 'true');
    await expect(page.getByRole('combobox', { name: 'Show' })).toHaveValue('all');
  });

  await test.step('a reload loses nothing', async () => {
    await page.getByRole('textbox', { name: 'Note' }).fill('Half done');
    await expect
      .poll(async () => (await clinic.api.screening.visit.query(1)).unsigned?.read.note)
      .toBe('Half done');
    await page.reload();
    await expect(eyeRow(page, 'Right')).toContainText('3 · Severe');
    await expect(page.getByRole('textbox', { name: 'Note' })).toHaveValue('Half done');
  });

  await test.step('two windows share what is entered', async () => {
    const other = await page.context().newPage();
    await other.goto(await clinic.api.invite.mutate());
    await goTo(other, 'Screening');
    await Promise.all([page, other].map((each) => each.getByRole('button', { name: 'Settings' }).click()));
    for (const [each, days] of [
      [page, 0],
      [other, 1],
    ] as const) {
      await each
        .getByRole('dialog')
        .getByRole('spinbutton')
        .nth(1 + days)
        .fill('11');
      await each.getByRole('button', { name: 'Save' }).click();
      await expect(each.getByRole('dialog')).toHaveCount(0);
    }
    const outcomes = Object.values((await clinic.api.state.query()).project?.policy.outcomes ?? {});
    expect(outcomes.filter(({ days }) => days === 11)).toHaveLength(2);
    await other.getByRole('textbox', { name: 'Refer for another cause' }).fill('Cataract');
    await expect(page.getByRole('textbox', { name: 'Refer for another cause' })).toHaveValue('Cataract');
    await page.getByRole('textbox', { name: 'Refer for another cause' }).fill('');
    await page.getByRole('textbox', { name: 'Note' }).fill('Done');
    await expect(other.getByRole('textbox', { name: 'Note' })).toHaveValue('Done');
    await expect(eyeRow(other, 'Right')).toContainText('3 · Severe');
    await other.close();
    await page.getByRole('textbox', { name: 'Note' }).blur();
  });

  await test.step('a grade is not signed over other photos than it was entered on', async () => {
    const swap = async (...eyes: ('left' | 'right')[]) => {
      for (const [i, eye] of eyes.entries())
        await clinic.api.screening.setEye.mutate({ photoId: i + 1, eye });
    };
    await swap('right', 'left');
    await expect(page.getByText(/Right eye: a photo has been moved.*3 · Severe/)).toBeVisible();
    await expect(eyeRow(page, 'Right')).toContainText('Not graded yet');
    await expect(signing(page)).toContainText('Grade the right eye again.');
    await expect(signing(page).getByRole('button', { name: /^Sign/ })).toBeDisabled();
    await swap('left', 'right');
    await expect(eyeRow(page, 'Right')).toContainText('3 · Severe');

    await swap('right', 'left');
    await expect(signing(page)).toContainText('Grade the right eye again.');
    await page.getByRole('textbox', { name: 'Note' }).fill('Swapped');
    await expect
      .poll(async () => (await clinic.api.screening.visit.query(1)).unsigned?.read.note)
      .toBe('Swapped');
    await page.reload();
    await expect(signing(page)).toContainText('Grade the right eye again.');
    await swap('left', 'right');
  });

  await test.step('an arbitration does not open on "No disease"', async () => {
    await clinic.api.screening.setPolicy.mutate({ secondRead: true });
    await clinic.sign('A', 1, visitRead({ typedGrade: 2 }));
    await clinic.sign('B', 1, visitRead({ typedGrade: 3 }));
    await clinic.api.setGrader.mutate('C');
    await expect(signing(page)).toContainText('Start from one of the reads');
    await expect(signing(page).getByRole('button', { name: /Sign arbitration/ })).toBeDisabled();
    await expect(page.getByRole('region', { name: 'Second read' }).locator('mark')).toHaveText([
      'Urgent referral',
      '3 · Severe',
    ]);
    await page.keyboard.press('Shift+2');
    await signing(page)
      .getByRole('button', { name: /Sign arbitration/ })
      .click();
    await expect(titleOnScreen(page)).toHaveText(/^two/);
  });

  await clinic.sign('C', 3, visitRead({ typedGrade: 1 }));
  await clinic.sign('B', 3, visitRead({ typedGrade: 1 }));
  await page.keyboard.press('Control+e');
  await page.getByRole('combobox', { name: 'Photos' }).selectOption({ label: 'The one that is open: two' });
  await page
    .getByRole('button', { name: /export/i })
    .last()
    .click();
  await page.getByRole('button', { name: folder.path('home'), exact: true }).click();
  await page.getByRole('button', { name: 'Choose this folder' }).click();
  const reports = () => readdirSync(folder.path('home')).filter((name) => name.includes('reports'));
  await expect.poll(reports).toHaveLength(1);
  await clinic.idle();
  expect(filesUnder(folder.path('home', reports()[0], 'reports'))).toEqual(['two 2026-03-04 visit 3.pdf']);
});

test('Intake shows who each card is for, asks before it undoes a signature, and moves one photo', async ({
  page,
  folder,
}) => {
  const shot = async (n: number, time: string) =>
    sharp(await photo(n * 9))
      .withExif({ IFD2: { DateTimeOriginal: `2026:03:05 ${time}:00` } })
      .jpeg()
      .toBuffer();
  await using clinic = await openClinic(page, folder, {
    ...bothEyes('one', 10),
    ...bothEyes('two', 20),
    'in/IMG_0001.JPG': await shot(1, '09:02'),
    'in/IMG_0002.JPG': await shot(2, '09:31'),
    'in/list.csv': 'patient,name,date,time\nb1,Abe,2026-03-05,09:30\nb2,Zed,2026-03-05,09:00\n',
  });
  await clinic.sign('A', 1, visitRead({}, { typedGrade: 4 }));
  await page.keyboard.press('Alt+1');
  const proposed = page.getByRole('region', { name: 'Proposed visits' }).getByRole('listitem');
  await expect(proposed).toContainText([
    /Zed, booked for 09:00.*Taken 09:02/,
    /Abe, booked for 09:30.*Taken 09:31/,
  ]);
  await expectAccessible(page);

  const cardWith = (name: string) =>
    page.getByRole('region', { name: 'Visits' }).getByRole('listitem').filter({ hasText: name });
  await cardWith('10L.dcm').getByRole('button', { name: 'Start another visit here' }).click();
  await dialog(page, /has been read/)
    .getByRole('button', { name: 'Cancel' })
    .click();
  await expect(cardWith('10L.dcm')).toContainText('Signed');

  await test.step("saving one card keeps another's edits", async () => {
    await cardWith('10L.dcm').getByLabel('Date of the visit').fill('2026-03-01');
    await cardWith('20L.dcm').getByLabel('Patient identifier').fill('three');
    await cardWith('20L.dcm').getByRole('button', { name: 'Save' }).click();
    await expect(cardWith('20L.dcm').getByRole('button', { name: 'Save' })).toBeDisabled();
    await expect(cardWith('10L.dcm').getByLabel('Date of the visit')).toHaveValue('2026-03-01');
  });

  await cardWith('20L.dcm').getByRole('button', { name: 'Details…' }).click();
  await dialog(page, /details/)
    .getByLabel('Name')
    .fill('Lee, Ann');
  await page.getByRole('button', { name: 'Save the details' }).click();
  await page.getByRole('button', { name: 'Move 10L.dcm' }).click();
  await dialog(page, /Move this photo/)
    .getByLabel('Patient identifier')
    .fill('three');
  await page.keyboard.press('Enter');
  await dialog(page, /has been read/)
    .getByRole('button', { name: 'Go on' })
    .click();
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await page
    .getByRole('row', { name: /b1 Abe/ })
    .getByRole('button', { name: 'Erase…' })
    .click();
  await dialog(page, 'Erase b1 Abe?').getByRole('button', { name: 'Erase' }).click();
  await expect(page.getByText('Booked, with no photos: 1')).toBeVisible();
  await page.keyboard.press('Alt+3');
  await expect(page.getByRole('row', { name: /Urgent referral/ })).toHaveText([
    /three Lee, Ann.*Provisional/,
  ]);
});

test('a grade counts even if its photo was still loading, and a dispute shows until it is settled', async ({
  page,
  folder,
}) => {
  await using clinic = await openClinic(page, folder, {
    'in/a.png': await photo(1),
    'in/b.png': await photo(2),
    'in/labels.csv': 'file,dr_grade\na.png,1\n',
  });
  await goTo(page, 'Annotation');
  await photoShown(page);
  const inForce = page.getByRole('region', { name: 'Grade in force' });
  await page.keyboard.press('3');
  await expect(inForce).toContainText('3 · Severe · final, by A');
  await clinic.api.setGrader.mutate('B');
  await clinic.api.project.grade.mutate({ photoId: 1, verdict: 2, modelVisible: false });
  await expect(rowsOf(page).first()).toContainText('Grade disputed');
  await inForce.getByRole('button', { name: 'Make my grade final' }).click();
  await expect(inForce).toContainText('2 · Moderate · final, by B');

  const { promise: held, resolve: release } = Promise.withResolvers<undefined>();
  await page.route(/\/api\/photos\/2\/colour/, (route) => held.then(() => route.continue()));
  await page.reload();
  await rowsOf(page).nth(1).click();
  await page.keyboard.press('4');
  await expect(page.getByText('will be saved when the photo appears')).toBeVisible();
  release(undefined);
  await expect(inForce).toContainText('4 · Proliferative · final, by B');
});

test('one key does not clear a referral that waits to be read again, or outlast its grader', async ({
  page,
  folder,
}) => {
  await using clinic = await openClinic(page, folder, bothEyes('one', 10));
  await clinic.sign('A', 1, visitRead({ typedGrade: 4 }));
  await clinic.api.screening.regroup.mutate([{ patient: 'two', date: '2026-03-04', photoIds: [1] }]);
  await page.getByRole('option', { name: /^one/ }).click();
  await expect(signing(page).getByRole('button', { name: /No disease/ })).toBeEnabled();
  await page.keyboard.press('n');
  await expect(dialog(page, /^Sign one/)).toContainText(
    'An earlier read of these photos gave: Urgent referral',
  );
  await dialog(page, /^Sign one/)
    .getByRole('button', { name: 'Sign' })
    .click();
  await expect(page.getByText('Backspace takes it back')).toBeVisible();
  await clinic.api.setGrader.mutate('B');
  await expect(page.getByText('recorded under the name B')).toBeVisible();
  expect(await page.getByText('Backspace takes it back').count()).toBe(0);
});

test('an amendment that is taken back is kept as entries', async ({ page, folder }) => {
  await using clinic = await openClinic(page, folder, bothEyes('one', 10));
  await clinic.sign('A', 1, visitRead({ typedGrade: 4 }));
  await signing(page).getByRole('button', { name: 'Amend' }).click();
  await page.keyboard.press('2');
  await signing(page).getByRole('button', { name: /^Sign/ }).click();
  await expect(page.getByText('Backspace takes it back')).toBeVisible();
  await page.keyboard.press('Backspace');
  await expect
    .poll(async () => clinic.api.screening.visit.query(1))
    .toMatchObject({
      final: { read: { eyes: { right: { typedGrade: 4 } } } },
      unsigned: { read: { eyes: { right: { typedGrade: 2 } } } },
    });
});

test('Home does not show a second reader the first read, and taking a second read back asks first', async ({
  page,
  folder,
}) => {
  await using clinic = await openClinic(page, folder, bothEyes('one', 10));
  await clinic.api.screening.setPolicy.mutate({ secondRead: true });
  await clinic.sign('A', 1, visitRead({ typedGrade: 4 }));
  await goTo(page, 'Home');
  const urgent = page.getByRole('region', { name: 'Urgent' });
  await expect(urgent).toContainText('Urgent referral (provisional)');
  await clinic.api.setGrader.mutate('B');
  await expect(urgent).toContainText('No signed visit needs an urgent referral');

  await clinic.sign('B', 1, visitRead({ typedGrade: 4 }));
  await goTo(page, 'Screening');
  await signing(page).getByRole('button', { name: 'Take back' }).click();
  await dialog(page, 'Take your second read back?').getByRole('button', { name: 'Cancel' }).click();
  expect(await clinic.api.screening.visit.query(1)).toMatchObject({ status: 'signed' });
});

test('a photo that one bracket key gives to the other eye is put back by the other', async ({
  page,
  folder,
}) => {
  await using clinic = await openClinic(page, folder, bothEyes('one', 10));
  const eyes = async () => (await clinic.api.screening.visit.query(1)).fields.map(({ eye }) => eye);
  const before = await eyes();
  await expect(eyeRow(page, 'Right')).toContainText('Not graded yet');
  await page.keyboard.press(']');
  await expect(eyeRow(page, 'Right')).toContainText('No photo');
  await page.keyboard.press('[');
  await expect(eyeRow(page, 'Right')).not.toContainText('No photo');
  expect(await eyes()).toEqual(before);
});
