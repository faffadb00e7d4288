import { expect } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { readCsv, redfreeJson, serve } from '../../support/cli.ts';
import { sample } from '../../support/pictures.ts';
import { annotate, draw, layerRow, saved } from '../editor.ts';
import { answer, expectAccessible, goTo, photoShown, test, watchForFaults } from '../page.ts';

test('a study goes from a new layer to assignments, a comment, a consensus and measurements', async ({
  page,
  folder,
}) => {
  const faults = watchForFaults(page);
  folder.write('home/settings.json', JSON.stringify({ grader: 'Lead' }));
  await redfreeJson('import', folder.path('p'), folder.write('eye.jpg', await sample(600).jpeg().toBuffer()));
  const click = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
  async function become(name: string) {
    await expect(page.locator('dialog[open]')).toHaveCount(0);
    await page.keyboard.press('Shift+U');
    await answer(page, 'Your name', name);
    await page.getByRole('banner').getByRole('button', { name, exact: true }).waitFor();
    await saved(page);
  }
  {
    await using engine = await serve(folder.path('home'), folder.path('p'));
    await page.goto(engine.url);
    await annotate(page);
    await goTo(page, 'Annotation', 'Study');
    await click('Add a layer');
    await click('Drusen');
    await click('Add it');
    await page.getByLabel('Annotators must draw: Drusen').check();
    await page.getByLabel("Hide the model's proposal").check();
    await page.getByLabel("Hide each other's work").check();
    await click('Assign photos');
    await page.getByLabel('Annotators, one to a line').fill('First\nSecond');
    await page.getByLabel('Annotators for each photo').fill('2');
    await click('Assign');
    await expect(page.getByRole('row', { name: /^Second 1 0 0 0/ })).toBeVisible();
    await expectAccessible(page);

    await annotate(page);
    for (const name of ['First', 'Second']) {
      await become(name);
      await expect(
        page.getByText("you do not see the model's proposal or other people's masks"),
      ).toBeVisible();
      await page.keyboard.press('7');
      await expect(layerRow(page, 'Drusen').getByRole('button').first()).toHaveText('Drusen0');
      await draw(page, [-60, 0], [name === 'First' ? -20 : -10, 0]);
      if (name === 'First') await draw(page, [40, 60], [90, 60]);
      await page.keyboard.press('Shift+A');
      await saved(page);
    }

    await become('Lead');
    await click('Send back with a comment');
    await draw(page, [60, 60]);
    await page.getByLabel('What should they look at?').fill('Is this <b>real</b>?');
    await click('Send it back');
    await become('First');
    await expect(page.getByText('Lead to you: Is this <b>real</b>?')).toBeVisible();
    await click('Done');
    await become('Lead');

    await goTo(page, 'Annotation', 'Study');
    await click('Vote on all photos');
    await expect(page.getByText(/1 layer waits for a person, with 1 dispute/)).toBeVisible();
    await click('Settle 1 photo');
    await photoShown(page);
    await expect(page.getByRole('heading', { name: '1 difference to settle' })).toBeVisible();
    for (const key of ['q', 'x', 'a']) await page.keyboard.press(key);
    await saved(page);

    await goTo(page, 'Annotation', 'Measurements');
    await expect(page.getByRole('row', { name: /^Drusen Consensus 1 \(1 to 2\)/ })).toBeVisible();
    await expectAccessible(page);
  }
  await redfreeJson('export', folder.path('p'), '--format', 'measurements', '--out', folder.path('out'));
  expect(readdirSync(folder.path('out'))).toContain('photos.csv');
  expect(readCsv(folder.path('out/lesions.csv'))).toMatchObject([{ layer: 'DRUSEN', source: 'Consensus' }]);
  expect(faults).toEqual([]);
});
