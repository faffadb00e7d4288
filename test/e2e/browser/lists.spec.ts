import { expect } from '@playwright/test';
import { serve } from '../../support/cli.ts';
import { largeProject } from '../../support/largeProject.ts';
import { goTo, test, watchForFaults } from '../page.ts';

test('a list longer than the page holds can be scrolled to its end, and searched', async ({
  page,
  folder,
}) => {
  await largeProject(folder.path('p'), 2400);
  folder.write('home/settings.json', JSON.stringify({ grader: 'B' }));
  await using engine = await serve(folder.path('home'), folder.path('p'));
  const faults = watchForFaults(page);
  await page.goto(engine.url);
  await goTo(page, 'Screening');
  await expect(page.getByText('120 of 1200 visits wait for you')).toBeVisible();
  const list = page.getByRole('listbox', { name: 'Visits' });
  await page.getByRole('combobox', { name: 'Order' }).selectOption('By patient');
  await expect(list.getByRole('option').first()).toContainText('P0 Patient 0');
  await expect(async () => {
    await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    await expect(list.getByRole('option').last()).toContainText('P1199 Patient 1199', { timeout: 500 });
  }).toPass();
  await list.getByText('P1198 Patient 1198').click();
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('main')).toContainText('P1199 Patient 1199');
  await page.getByRole('button', { name: 'Referrals' }).click();
  await page.getByRole('button', { name: /^Visits/ }).click();
  await expect(list.getByRole('option', { selected: true })).toBeInViewport();

  await page.keyboard.press('/');
  await page.keyboard.type('p777_');
  await page.keyboard.press('Enter');
  await expect(list.getByRole('option')).toHaveText([/P777 Patient 777/]);
  await expect(page.getByRole('main')).toContainText('P777 Patient 777');

  await goTo(page, 'Annotation');
  await page.getByRole('combobox', { name: 'Order' }).selectOption('By name');
  await page.getByRole('searchbox').fill('p77 left');
  await page.getByRole('button', { name: 'Grid' }).click();
  const photos = page.getByRole('listbox', { name: 'Photos' }).getByRole('option');
  await expect(photos).toHaveText([
    /P77_left/,
    ...Array.from({ length: 10 }, (_, n) => new RegExp(`P77${n}_left`)),
  ]);
  await photos.nth(3).click();
  await expect(page.getByRole('main')).toContainText('P772_left.jpg');
  expect(faults).toEqual([]);
});
