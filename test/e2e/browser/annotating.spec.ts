import { expect, type Page } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { area, contains, measure, toPixels } from '../../../shared/masks/mask.ts';
import { redfreeJson, serve } from '../../support/cli.ts';
import { DATA, hasData, type Scratch } from '../../support/files.ts';
import { greyImage } from '../../../electron/engine/formats/maskImages.ts';
import { rectangle } from '../../support/masks.ts';
import { sample } from '../../support/pictures.ts';
import { annotate, draw, layerRow, layersPanel, press, saved, storedLayers } from '../editor.ts';
import {
  answer,
  countPixels,
  expectAccessible,
  goTo,
  projectMenu,
  rowsOf,
  test,
  watchForFaults,
} from '../page.ts';

const isCyan = (r: number, g: number, b: number) => b > 170 && g > 160 && r < 110;
const count = (page: Page, layer: string, n: number) =>
  expect(layerRow(page, layer).getByRole('button').first()).toHaveText(`${layer}${n}`);

async function prepare(folder: Scratch, ...photos: string[]) {
  if (photos.length === 0)
    for (const width of [600, 620])
      photos.push(folder.write(`${width}.jpg`, await sample(width).jpeg().toBuffer()));
  folder.write('home/settings.json', JSON.stringify({ grader: 'Annotator A' }));
  await redfreeJson('import', folder.path('p'), ...photos);
  return () => serve(folder.path('home'), folder.path('p'));
}

test('a stroke made with the pointer is still there after the engine is killed', async ({
  page,
  folder,
  context,
}) => {
  const faults = watchForFaults(page);
  const start = await prepare(folder);
  await using first = await start();
  await page.goto(first.url);
  await annotate(page);
  await page.keyboard.press('z');
  await draw(page, [-100, 0], [100, 0]);
  await count(page, 'Microaneurysms', 1);

  await test.step('Escape cancels a gesture, and undo stays with its photo', async () => {
    await press(page, [-100, 60], [100, 60]);
    await page.keyboard.press('Escape');
    await page.mouse.up();
    await page.keyboard.press('ArrowDown');
    await count(page, 'Microaneurysms', 0);
    await draw(page, [0, 0]);
    await count(page, 'Microaneurysms', 1);
    for (let i = 0; i < 3; i++) await page.keyboard.press('Control+z');
    await count(page, 'Microaneurysms', 0);
    await page.keyboard.press('ArrowUp');
    await count(page, 'Microaneurysms', 1);
    await page.keyboard.press('Control+z');
    await count(page, 'Microaneurysms', 0);
    await page.keyboard.press('Control+Shift+z');
  });

  await test.step('a stylus paints, a lock holds, and history restores', async () => {
    await page.keyboard.press('2');
    const devtools = await context.newCDPSession(page);
    for (const type of ['mousePressed', 'mouseReleased'] as const) {
      await devtools.send('Input.dispatchMouseEvent', {
        type,
        x: 600,
        y: 300,
        button: 'left',
        clickCount: 1,
        pointerType: 'pen',
        force: 0.5,
      });
    }
    await count(page, 'Haemorrhages', 1);
    await draw(page, [90, 90]);
    await page.keyboard.press('k');
    await draw(page, [-90, 90]);
    await expect(page.getByText('this layer is locked')).toBeVisible();
    await count(page, 'Haemorrhages', 2);
    await page.keyboard.press('k');
    await page.getByRole('button', { name: 'History' }).click();
    await expect(page.getByRole('row')).toHaveText([/Brush.*Annotator A/, /Brush/, /Began blank/]);
    await page.getByRole('button', { name: 'Restore' }).first().click();
    await count(page, 'Haemorrhages', 1);
  });

  await saved(page);
  await first.kill();
  await draw(page, [0, -150]);
  await expect(page.getByText(/Your last edits to 600.jpg are not saved/)).toBeVisible();

  const [stroke] = storedLayers(folder.path('p'));
  expect(stroke).toMatchObject({ layer: 'MA', annotator: 'Annotator A', origin: 'blank', approved: false });
  expect(measure(stroke.mask, 600).box).toMatchObject({ x: 196, width: 209, height: 9 });
  expect(contains(stroke.mask, { x: 300, y: 300 }, 600)).toBe(true);
  expect(area(storedLayers(folder.path('p'), 2)[0].mask)).toBe(0);

  await using second = await start();
  const reopened = await context.newPage();
  await reopened.goto(second.url);
  await annotate(reopened);
  await count(reopened, 'Microaneurysms', 1);
  await expect.poll(() => countPixels(reopened, isCyan)).toBeGreaterThan(1500);
  await reopened.keyboard.down('h');
  await expect.poll(() => countPixels(reopened, isCyan)).toBe(0);
  expect(faults).toEqual([]);
});

test('two windows on one layer lose nothing, and two people settle a consensus', async ({
  page,
  folder,
  context,
}) => {
  await using engine = await (await prepare(folder))();
  await page.goto(engine.url);
  await annotate(page);
  const [other] = await Promise.all([context.waitForEvent('page'), projectMenu(page, 'new tab')]);
  await annotate(other);

  await draw(page, [0, 0]);
  await count(other, 'Microaneurysms', 1);

  await test.step('a gesture goes on while the other window saves, and undo takes back only its own', async () => {
    await press(other, [50, 50], [60, 50]);
    await draw(page, [-50, -50]);
    await count(other, 'Microaneurysms', 2);
    await other.mouse.up();
    await count(page, 'Microaneurysms', 3);
    await page.keyboard.press('Control+z');
    await count(other, 'Microaneurysms', 2);
    await other.keyboard.press('Control+z');
    await count(page, 'Microaneurysms', 1);
  });

  await test.step('edits that cross are both kept, with the approvals that still hold', async () => {
    const held = Promise.withResolvers<undefined>();
    await other.route('**/annotation.save*', (route) =>
      held.promise.then(() => route.continue()).catch(() => undefined),
    );
    await draw(other, [50, 50], [60, 50]);
    await other.keyboard.press('Shift+A');
    await draw(page, [-50, -50]);
    await saved(page);
    held.resolve(undefined);
    await other.getByRole('button', { name: 'Add my edits' }).click();
    await expect(other.getByText(/Microaneurysms on 600.jpg: .* it is not approved/)).toBeVisible();
    for (const each of [page, other]) {
      await count(each, 'Microaneurysms', 3);
      await expect(layerRow(each, 'Microaneurysms')).toContainText('In progress: Annotator A');
      await expect(layerRow(each, 'Haemorrhages')).toContainText('Final: Annotator A');
    }
  });
  await other.close();

  await page.getByRole('button', { name: 'Annotator A' }).click();
  await answer(page, 'Your name', 'Annotator B');
  await count(page, 'Microaneurysms', 0);
  await draw(page, [0, 0]);
  await draw(page, [110, -120], [150, -120]);
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByRole('row', { name: /Microaneurysms/ })).toHaveText(/0\.\d\d\s*2\s*1/);
  await annotate(page);
  await page.getByRole('button', { name: 'Consensus of 2' }).click();
  await expect(page.getByText('3 differences to settle')).toBeVisible();
  await page.keyboard.press('a');
  await expect(page.getByText('settle the differences first')).toBeVisible();
  // Largest first: B's long stroke is taken, then A's short one is taken and A's dot refused.
  for (const key of ['q', '2', '1', 'x', 'Shift+A']) await page.keyboard.press(key);
  await count(page, 'Microaneurysms', 3);
  await expect(rowsOf(page).first()).toContainText('5 of 5 masks final');
  await expect(layerRow(page, 'Microaneurysms')).toContainText('Final: Consensus');

  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('button', { name: 'My layers' })).toHaveAttribute('aria-pressed', 'true');
  await expect(page.getByRole('button', { name: 'Consensus' })).toBeDisabled();
  await page.keyboard.press('ArrowUp');

  await page.getByRole('button', { name: 'Export', exact: true }).click();
  await page.getByRole('button', { name: 'Choose a folder and export' }).click();
  await page.getByRole('button', { name: folder.path('home') }).click();
  await page.getByRole('button', { name: 'Choose this folder' }).click();
  await expect(
    page.getByText(/Exported 1 photo in IDRiD's layout. Something was left out for 2 photos/),
  ).toBeVisible();
  expect(readdirSync(folder.path('home')).filter((name) => name.startsWith('p idrid'))).toHaveLength(1);
});

test('an approval that a later import disputes is explained, compared and given again', async ({
  page,
  folder,
}) => {
  const start = await prepare(folder);
  {
    await using engine = await start();
    await page.goto(engine.url);
    await annotate(page);
    await draw(page, [0, 0]);
    await page.keyboard.press('a');
    await expect(layerRow(page, 'Microaneurysms')).toContainText('Final: Annotator A');
  }
  const size = { width: 600, height: 600 };
  const mask = greyImage(toPixels(rectangle(200, 200, 9, 9, size), size), size);
  await redfreeJson('import', folder.path('p'), folder.write('600_MA.png', await mask.png().toBuffer()));

  await using engine = await start();
  const reopened = await page.context().newPage();
  await reopened.goto(engine.url);
  await annotate(reopened);
  const disputed = 'Disputed: Annotator A and Imported';
  await expect(layerRow(reopened, 'Microaneurysms')).toContainText(disputed);
  await expect(reopened.getByRole('group', { name: 'Next step' })).toContainText(
    'imported after you approved',
  );
  await expectAccessible(reopened);
  await reopened.getByRole('button', { name: 'Compare' }).click();
  await expect(reopened.getByRole('group', { name: 'What is in force' })).toContainText(disputed);
  await annotate(reopened);
  await reopened.getByRole('button', { name: 'See the differences' }).click();
  await expect(reopened.getByRole('region', { name: 'Differences' })).toContainText(
    /1 of 2.*Imported\s*81 px/,
  );
  await reopened.keyboard.press('Escape');
  await expect(reopened.getByRole('region', { name: 'Review' })).toBeVisible();
  await reopened.getByRole('button', { name: 'Approve again' }).click();
  await expect(rowsOf(reopened).first()).toContainText('1 of 5 masks final');
  await reopened.getByRole('button', { name: 'History' }).click();
  await expect(reopened.getByRole('dialog')).toContainText(
    /Final: Annotator A.*Imported: a person corrected it later.*Approved again/,
  );
});

test("a real photo's proposal is re-cut, reviewed and scored", async ({ page, folder }) => {
  test.skip(!hasData());
  const start = await prepare(folder, join(DATA, 'awkward/photos/reference.jpg'));
  await redfreeJson('run', folder.path('p'));
  await using engine = await start();
  await page.goto(engine.url);
  await annotate(page);
  const lesions = async (layer: string) => Number(/\d+/.exec(await layerRow(page, layer).innerText())?.[0]);
  const waiting = async () => parseInt(await page.getByText('proposed, not reviewed').innerText());

  const before = await waiting();
  for (const key of ['q', 'x', 'Enter', '4', 'x', 'Control+z']) await page.keyboard.press(key);
  await expect(page.getByRole('region', { name: 'Review' })).toContainText(`4 of ${before}`);
  await page.keyboard.press('Escape');
  expect(await waiting()).toBeLessThanOrEqual(before - 3);

  await page.keyboard.press('3');
  const exudates = await lesions('Hard exudates');
  await page.keyboard.press('c');
  await page.getByRole('button', { name: 'Reject lesion 1', exact: true }).click();
  await page.getByRole('button', { name: 'Reject lesion 5', exact: true }).click({ modifiers: ['Shift'] });
  for (const name of [/^Haemorrhages \d/, /^Hard exudates \d/])
    await page.getByRole('dialog').getByRole('button', { name }).click();
  await page.getByRole('button', { name: 'Reject 5', exact: true }).click();
  await page.keyboard.press('Escape');
  await count(page, 'Hard exudates', exudates - 5);
  await layersPanel(page).getByRole('slider', { name: 'Threshold' }).fill('0.95');
  await expect.poll(() => lesions('Hard exudates')).toBeLessThan(exudates - 5);
  await page.keyboard.press('Control+z');
  await count(page, 'Hard exudates', exudates - 5);

  await test.step('a double click accepts one page, and closing keeps a rejection', async () => {
    const unreviewed = await waiting();
    await page.keyboard.press('c');
    const acceptPage = page.getByRole('button', { name: /accept the other/ });
    const onPage = Number(/\d+$/.exec(await acceptPage.innerText())?.[0]);
    await acceptPage.dblclick();
    await page.getByRole('button', { name: 'Reject lesion 1', exact: true }).click();
    await page.keyboard.press('Escape');
    await expect.poll(waiting).toBe(unreviewed - onPage - 1);
    await page.keyboard.press('Control+z');
  });

  await page.keyboard.press('n');
  await expect(page.getByRole('region', { name: 'Coverage' })).not.toContainText(/^0%/);
  const isGrey = (r: number, g: number, b: number) =>
    Math.max(Math.abs(r - 128), Math.abs(g - 128), Math.abs(b - 128)) < 20;
  for (const key of ['g', 'g']) await page.keyboard.press(key);
  await expect.poll(() => countPixels(page, isGrey)).toBeGreaterThan(50_000);

  await page.keyboard.press('a');
  await page.getByLabel('Blank start').check();
  await count(page, 'Hard exudates', exudates - 5);
  await expect(layersPanel(page).getByRole('slider', { name: 'Threshold' })).toBeHidden();
  await expect(rowsOf(page)).not.toContainText('·');
  await saved(page);
  await goTo(page, 'Models', 'Scores');
  await page.getByRole('button', { name: 'Score the models' }).click();
  await expect(page.getByRole('row', { name: /Hard exudates, Dice/ })).toHaveText(/0\.9\d\d|1\.000/);
  await expect(page.getByRole('heading', { name: /flattering/ })).toBeVisible();
  await expect(page.getByText('rest on fewer than 30 photos')).toBeVisible();
});
