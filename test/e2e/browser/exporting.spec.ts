import { expect } from '@playwright/test';
import { globSync } from 'node:fs';
import { readCsv } from '../../support/cli.ts';
import { startEngine } from '../../support/engine.ts';
import { blank, sample } from '../../support/pictures.ts';
import { expectAccessible, test, watchForFaults } from '../page.ts';

test('a de-identified export shows its photos first, and leaves out those that are unticked', async ({
  page,
  folder,
}) => {
  folder.write('in/a.jpg', await sample(400).jpeg().toBuffer());
  folder.write('in/b.jpg', await sample(420).jpeg().toBuffer());
  folder.write('in/form.png', await blank(1));
  folder.write('in/list.csv', 'file,grade\na,1\nb,2\n');
  using engine = await startEngine(folder.path());
  const { api, server } = engine;
  await api.createProject.mutate({ parent: folder.path(), name: 'p' });
  await api.setGrader.mutate('A');
  await api.project.import.mutate([folder.path('in')]);
  await engine.idle();
  const faults = watchForFaults(page);
  await page.goto(server.invite());

  await page.getByRole('button', { name: 'Export', exact: true }).click();
  await page.getByRole('radio', { name: /^De-identified/ }).check();
  await page.getByRole('button', { name: 'Check the photos' }).click();
  const sheet = page.getByRole('region', { name: 'Contact sheet' });
  await expect(sheet).toContainText('Left out: not a retina');
  await expect(sheet.locator('img')).toHaveCount(2);
  await expectAccessible(page);
  await sheet.getByRole('checkbox', { name: 'a.jpg' }).uncheck();

  await expect
    .poll(
      async () =>
        (await api.project.contactSheet.query({ format: 'deidentified', partial: false }))[0].withheld,
    )
    .toBe(true);

  // A later export must not bring back a photo that showed a name.
  await page.reload();
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  await page.getByRole('radio', { name: /^De-identified/ }).check();
  await page.getByRole('button', { name: 'Check the photos' }).click();
  await expect(sheet.getByRole('checkbox', { name: 'a.jpg' })).not.toBeChecked();
  await expect(sheet).toContainText('Shown so far: 3 of 3');

  await sheet.getByRole('button', { name: 'Choose a folder and export' }).click();
  await page.getByRole('button', { name: folder.path() }).click();
  await page.getByRole('button', { name: 'Choose this folder' }).click();
  await expect(page.getByText('Exported 1 de-identified photo.')).toBeVisible();
  const [table] = globSync(folder.path('p deidentified*/deidentified.csv'));
  expect(readCsv(table)).toMatchObject([{ dr_grade: '2' }]);
  expect(
    readCsv(table.replace('.csv', '-left-out.csv'))
      .map(({ reason }) => reason)
      .sort(),
  ).toEqual(['not a retina', 'unticked on a contact sheet']);
  expect(faults).toEqual([]);
});
