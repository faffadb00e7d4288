import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import sharp from 'sharp';
import { scratch, type Scratch } from '../support/files.ts';

export const test = base.extend<{ folder: Scratch }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    using folder = scratch();
    await use(folder);
  },
});

export const photoOf = (page: Page) => page.getByRole('img', { name: 'Photograph' });
export const rowsOf = (page: Page) => page.getByRole('listbox', { name: 'Photos' }).getByRole('option');

export async function photoShown(page: Page) {
  await expect(photoOf(page)).toHaveAttribute('aria-busy', 'false');
}

export async function answer(page: Page, question: string, text: string) {
  await page.getByRole('textbox', { name: question }).fill(text);
  await page.keyboard.press('Enter');
}

/** How many of the viewer's pixels, as they reach the screen, have a colour. */
export async function countPixels(
  page: Page,
  matches: (red: number, green: number, blue: number) => boolean,
) {
  const pixels = await sharp(await photoOf(page).screenshot())
    .removeAlpha()
    .raw()
    .toBuffer();
  let count = 0;
  for (let i = 0; i < pixels.length; i += 3) if (matches(pixels[i], pixels[i + 1], pixels[i + 2])) count++;
  return count;
}

/** Collects what should never happen: a script error, a broken policy, or a request to anywhere but the engine. */
export function watchForFaults(page: Page) {
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => message.text().includes('Content Security Policy') && faults.push(message.text()),
  );
  page.on(
    'request',
    (request) => new URL(request.url()).origin.startsWith('http://127.0.0.1:') || faults.push(request.url()),
  );
  return faults;
}

export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

/** By the rail and the tabs, as someone who knows no keys would. */
export async function goTo(page: Page, workspace: string, screen?: string) {
  await page.getByRole('navigation', { name: 'Workspaces' }).getByRole('button', { name: workspace }).click();
  if (screen)
    await page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name: screen }).click();
}

export async function projectMenu(page: Page, item: string) {
  await page.getByRole('button', { name: /^Project: / }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** The patient or the photo that is open. */
export const titleOnScreen = (page: Page) => page.getByRole('main').getByRole('heading').first();

export async function signInAs(page: Page, name: string, password = 'a long password') {
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await page.getByLabel('Password').fill(password);
  await page.keyboard.press('Enter');
  await page.getByRole('banner').getByRole('button', { name, exact: true }).waitFor();
}
