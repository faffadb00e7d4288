// A newcomer has no manual and knows no keys, so these follow only the buttons that each screen offers.
import { expect, type Page } from '@playwright/test';
import { globSync } from 'node:fs';
import { readCsv, serve } from '../../support/cli.ts';
import type { Scratch } from '../../support/files.ts';
import { sample } from '../../support/pictures.ts';
import { draw, layerRow, saved } from '../editor.ts';
import {
  answer,
  expectAccessible,
  goTo,
  photoOf,
  projectMenu,
  test,
  titleOnScreen,
  watchForFaults,
} from '../page.ts';

test.use({ viewport: { width: 1280, height: 720 } });

const click = (page: Page, name: string | RegExp) => page.getByRole('button', { name }).last().click();

async function startProject(page: Page, folder: Scratch, purpose: string) {
  folder.write('card/0042_left.jpg', await sample(800).jpeg().toBuffer());
  folder.write('card/0042_right.jpg', await sample(800).flop().jpeg().toBuffer());
  page.on('filechooser', (chooser) => chooser.setFiles(folder.path('card')));
  await click(page, 'New project');
  await page.getByRole('radio', { name: purpose }).check();
  await answer(page, 'Project name', 'First');
  await click(page, 'Choose a folder');
}

async function exportHome(page: Page, folder: Scratch) {
  await click(page, 'Choose a folder and export');
  await click(page, folder.path('home'));
  await click(page, 'Choose this folder');
}

/** Text that an ellipsis cuts, and whatever scrolls sideways. */
function whatIsCut(page: Page) {
  return page.evaluate(() =>
    [...document.querySelectorAll('body *:not(.for-screen-readers)')]
      .filter(
        (each) => getComputedStyle(each).overflowX !== 'visible' && each.scrollWidth > each.clientWidth + 1,
      )
      .map((each) => each.textContent.slice(0, 60)),
  );
}

test('the screens lead from a folder to a signed report', async ({ page, folder }) => {
  await using engine = await serve(folder.path('home'));
  await page.goto(engine.url);
  await startProject(page, folder, 'Screening');
  await expect(page.getByText('Check 1 proposed visit')).toBeVisible();
  await click(page, /^Confirm the 1 shown/);
  await answer(page, 'Your name', 'Grader A');
  await click(page, 'Read 1 visit');
  await expect(page.locator('figcaption')).toHaveText(['Right eye · macula', 'Left eye · macula']);
  await page.getByRole('checkbox', { name: 'Exudate within 1 DD' }).check();
  const form = page.getByRole('complementary', { name: 'Grading' });
  expect(await form.evaluate((element) => element.scrollHeight - element.clientHeight)).toBe(0);
  await click(page, /^Sign/);
  await click(page, 'Export the reports');
  await exportHome(page, folder);

  const notice = page.getByRole('status').filter({ hasText: 'Exported 1 PDF report and the referral list.' });
  const [said, photo] = await Promise.all([notice.boundingBox(), photoOf(page).last().boundingBox()]);
  expect(said?.y).toBeGreaterThan((photo?.y ?? NaN) + (photo?.height ?? NaN));
  expect(readCsv(globSync(folder.path('home/First reports*/referrals.csv'))[0])).toMatchObject([
    { patient: '0042', outcome: 'Referral', maculopathy: 'right' },
  ]);
  await projectMenu(page, 'Close the project');
  await expect(page.getByRole('heading', { name: 'Redfree' })).toBeVisible();
  await expect(notice).toBeHidden();
});

test('the screens lead from a photo to an exported mask, and never ask for patients', async ({
  page,
  folder,
}) => {
  await using engine = await serve(folder.path('home'));
  await page.goto(engine.url);
  await startProject(page, folder, 'Annotation');
  await answer(page, 'Your name', 'Annotator A');
  await expect(layerRow(page, 'Microaneurysms')).toBeVisible();
  await expect(page.getByRole('listbox', { name: 'Photos' }).getByText('Not analysed yet')).toHaveCount(0);
  await expect(page.getByRole('slider', { name: 'Threshold' })).toBeVisible();
  await draw(page, [40, 40]);
  await click(page, 'Approve lesions and disc');
  await saved(page);
  await click(page, 'Finished: export the masks');
  await exportHome(page, folder);
  await expect(page.getByText("Exported 1 photo in IDRiD's layout.")).toBeVisible();
  expect(globSync(folder.path('home/First idrid*/**/0042_*_MA.tif'))).toHaveLength(1);
  await goTo(page, 'Home');
  await expect(page.getByRole('region', { name: 'Next step' })).toContainText('Annotate 1 photo');
  await expect(page.getByText(/confirm/i)).toHaveCount(0);
});

test('the sample shows a referral, an arbitration and a consensus, with nothing cut at 1280 by 720', async ({
  page,
  folder,
}) => {
  const faults = watchForFaults(page);
  folder.write('home/settings.json', JSON.stringify({ grader: 'Grader C' }));
  await using engine = await serve(folder.path('home'));
  await page.goto(engine.url);
  await click(page, 'Try the sample');
  await expect(page.getByRole('region', { name: 'Urgent' })).toContainText(/SIM-4.*Urgent referral/);
  await expect(page.getByText('Everything in this sample is simulated')).toBeVisible();
  await expect(page.getByRole('button', { name: /^Cancel|^Analyse \d/ })).toHaveCount(0);

  await click(page, 'Awaiting arbitration');
  await expect(titleOnScreen(page)).toHaveText('SIM-3 Simulated patient');
  await expect(page.getByRole('main')).toContainText('Born 1 Jan 1960');
  await expect(page.getByRole('region', { name: 'First read' }).locator('mark')).toContainText([
    'Referral',
    'Haemorrhages',
    'Cotton wool spots',
  ]);

  await test.step('the fovea is moved, and put back', async () => {
    await click(page, 'Fovea and disc');
    const box = await photoOf(page).first().boundingBox();
    if (!box) throw new Error('The photo is not shown.');
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2 - 90);
    await page.mouse.up();
    await expect(page.locator('figcaption').first()).toHaveText('Right eye');
    await click(page, 'Put back');
    await expect(page.locator('figcaption').first()).toHaveText('Right eye · macula');
  });

  await test.step("no stray Enter signs, and starting from a read keeps the arbitrator's note", async () => {
    const note = page.getByRole('textbox', { name: 'Note' });
    await note.fill('My own words');
    await click(page, 'Start from this read');
    await expect(note).toHaveValue('My own words');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('button', { name: 'Fovea and disc' })).toHaveAttribute(
      'aria-pressed',
      'false',
    );
    for (const [words, presses] of [
      ['rings', 2],
      ['sign', 1],
    ] as const) {
      await page.keyboard.press('Control+k');
      await page.keyboard.type(words);
      for (let press = 0; press < presses; press++) await page.keyboard.press('Enter');
    }
    await page
      .getByRole('dialog', { name: /^Sign as/ })
      .getByRole('button', { name: 'Cancel' })
      .click();
    await expect(page.getByRole('button', { name: 'Rings' })).toHaveAttribute('aria-pressed', 'true');
    await expect(page.getByRole('button', { name: 'Sign arbitration' })).toBeEnabled();
  });

  await test.step('the palette finds an action on another screen, and one on this', async () => {
    for (const words of ['consensus', 'search']) {
      await page.keyboard.press('Control+k');
      await expectAccessible(page);
      await page.keyboard.type(words);
      await page.keyboard.press('Enter');
      await expect(page.getByRole('dialog')).toBeHidden();
    }
    await expect(page.getByRole('searchbox')).toBeFocused();
    await page.keyboard.type('SIM-3_left\n');
    await expect(layerRow(page, 'Haemorrhages')).toContainText('Final: Consensus');
    await expect(layerRow(page, 'Microaneurysms')).toContainText('Disputed');
  });

  for (const key of ['Home', ...'1234567890r'.split('')]) {
    await page.keyboard.press(`Alt+${key}`);
    await expect(page.getByRole('main').getByRole('heading').first()).toBeVisible();
    await expectAccessible(page);
    expect(await whatIsCut(page), `Alt+${key}`).toEqual([]);
  }
  expect(faults).toEqual([]);
});
