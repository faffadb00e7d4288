import { expect } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { serve } from '../../support/cli.ts';
import { blank, sample } from '../../support/pictures.ts';
import { answer, countPixels, goTo, photoOf, photoShown, rowsOf, test, watchForFaults } from '../page.ts';

const isFundus = (r: number, g: number, b: number) => r > g + 40 && r > b + 40;
const isVessel = (r: number, g: number, b: number) => g > 165 && b < 100;

test('a batch is imported, viewed and graded, and is all there after the engine is killed', async ({
  page,
  folder,
}) => {
  const faults = watchForFaults(page);
  folder.write('card/<b>healthy.tif', await sample().tiff({ compression: 'lzw' }).toBuffer());
  folder.write('card/grey.png', await sample().greyscale().png().toBuffer());
  folder.write('card/cap.png', await blank(0));
  folder.write('card/empty.jpg', '');
  await using first = await serve(folder.path('home'));
  await page.goto(first.url);
  await page.getByRole('button', { name: 'New project' }).click();
  await page.getByRole('radio', { name: 'Annotation' }).check();
  await answer(page, 'Project name', 'Tuesday clinic');
  await goTo(page, 'Annotation', 'Photos');
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Choose a folder' }).click();
  await (await chooser).setFiles(folder.path('card'));

  await expect(page.getByRole('button', { name: 'Cancel analysing' })).toBeVisible();
  const byRisk = [/grey.png.*Ungradable/, /<b>healthy.tif.*[01] ·/, /cap.png.*Not a retina/];
  await expect(rowsOf(page)).toHaveText(byRisk);
  expect(readdirSync(folder.path('home/Tuesday clinic/cache/uploads'))).toEqual([]);
  await page.getByRole('button', { name: '1 not imported' }).click();
  await expect(page.getByRole('row')).toHaveText(/empty.jpg.*The file is empty/);
  await page.keyboard.press('Escape');

  await rowsOf(page).nth(1).click();
  await expect.poll(() => countPixels(page, isFundus)).toBeGreaterThan(200_000);
  const bare = await countPixels(page, isVessel);
  await page.keyboard.press('Shift+6');
  await expect.poll(() => countPixels(page, isVessel)).toBeGreaterThan(bare + 10_000);
  await page.getByRole('slider', { name: 'Opacity' }).fill('0');
  await expect.poll(() => countPixels(page, isVessel)).toBeLessThan(bare + 500);
  await page.keyboard.press('r');
  await expect.poll(() => countPixels(page, isFundus)).toBe(0);
  await page.keyboard.press('r');

  await page.keyboard.press('z');
  await expect(page.getByLabel('Zoom')).toHaveText('100%');
  await photoOf(page).hover();
  await page.mouse.wheel(0, 200);
  await expect(page.getByLabel('Zoom')).toHaveText('67%');
  const centred = await countPixels(page, isFundus);
  await page.mouse.down();
  await page.mouse.move(660, 760);
  await page.mouse.up();
  await expect.poll(() => countPixels(page, isFundus)).toBeLessThan(centred * 0.9);

  await page.keyboard.press('3');
  await answer(page, 'Your name', 'Grader A');
  await expect(page.getByRole('button', { name: 'Severe' })).toHaveAttribute('aria-pressed', 'true');
  await page.keyboard.press('1');
  await expect(rowsOf(page).nth(1).getByTitle('Final grade')).toHaveText('1');

  await first.kill();
  await expect(page.getByRole('alert')).toHaveText(/nothing can be saved/);
  await page.keyboard.press('4');
  await expect(page.getByText(/Your grade of .* was not saved/)).toBeVisible();

  await using second = await serve(folder.path('home'));
  await page.goto(second.url);
  await page.getByRole('button', { name: 'Tuesday clinic' }).click();
  await goTo(page, 'Annotation');
  await expect(rowsOf(page)).toHaveText(byRisk);
  await photoShown(page);
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('button', { name: 'Mild' })).toHaveAttribute('aria-pressed', 'true');
  expect(faults).toEqual([]);
});

test('the sample opens, takes a dropped photo, survives a reload, and admits no second tab', async ({
  page,
  folder,
  context,
}) => {
  await using engine = await serve(folder.path('home'));
  await page.goto(engine.url);
  await page.getByRole('button', { name: 'Try the sample' }).click();
  await expect(page.getByText('3 visits wait for you')).toBeVisible();
  await goTo(page, 'Annotation');
  await photoShown(page);
  folder.write('card/day 1/cap.png', await blank(0));
  const devtools = await context.newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files: [folder.path('card')], dragOperationsMask: 1 };
    await devtools.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
  }
  await expect(page.getByText('4 of 9 graded')).toBeVisible();
  await page.getByRole('searchbox').fill('card/day');
  await expect(rowsOf(page)).toContainText([/^cap.png/]);
  await page.reload();
  await expect(rowsOf(page)).toHaveCount(9);

  const other = await context.newPage();
  await other.goto(engine.url);
  await expect(other.getByRole('heading')).toHaveText('This address has been used');
});
