import { expect } from '@playwright/test';
import { range } from 'd3-array';
import { readdirSync } from 'node:fs';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { sample } from '../../support/pictures.ts';
import { expectAccessible, projectMenu, test } from '../page.ts';

test('each job has a row and a Cancel of its own, and a click on a project starts nothing', async ({
  page,
}) => {
  using day = await clinic(bothEyes('1', 10));
  const { api, folder, server } = day;
  await page.goto(server.invite());

  await projectMenu(page, 'Back up');
  await page.getByRole('button', { name: folder.path() }).click();
  await page.getByRole('button', { name: 'p (project)' }).click();
  await expect(page.getByText('This folder is a Redfree project.')).toBeVisible();
  await page.getByRole('button', { name: 'Choose this project' }).click();
  await expect(page.getByText(/nothing else may be put inside it/)).toBeVisible();

  const picture = await sample().jpeg().toBuffer();
  for (const n of range(300)) folder.write(`camera/${n}.jpg`, picture);
  await api.screening.watch.mutate(folder.path('camera'));
  await page.getByRole('button', { name: 'Activity' }).click();
  const jobs = page.getByRole('group', { name: 'Jobs' });
  await expect(jobs).toContainText('from the watched folder');
  for (const format of ['grades', 'package'] as const)
    await api.project.export.mutate({ format, parent: folder.path(), partial: false });
  await expect(jobs.getByRole('button')).toHaveCount(3);
  await expect(jobs).toContainText('Exporting: waiting its turn');
  await expectAccessible(page);

  await jobs.getByRole('button', { name: 'Cancel exporting package' }).click();
  await expect(jobs.getByRole('button')).toHaveCount(2);
  await jobs.getByRole('button', { name: 'Cancel importing' }).click();
  await expect(page.getByRole('button', { name: /Import \d+ left in the watched folder/ })).toBeVisible();
  await day.idle();
  expect(readdirSync(folder.path()).filter((name) => name.startsWith('p '))).toEqual([
    expect.stringMatching(/^p grades/),
  ]);
});
