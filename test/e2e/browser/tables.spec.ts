import { expect } from '@playwright/test';
import { zipSync } from 'fflate';
import { openProject } from '../../../electron/engine/project/project.ts';
import { readsOf } from '../../../electron/engine/project/reads.ts';
import { serve } from '../../support/cli.ts';
import { sample } from '../../support/pictures.ts';
import { filesUnder } from '../../support/projects.ts';
import { expectAccessible, test, watchForFaults } from '../page.ts';

test('a table is checked before it is imported, and its columns are remembered, but not its scale', async ({
  page,
  folder,
}) => {
  const rows = [
    'Plik;Numer;Name;Date;Stopien;Uwagi',
    'a.jpg;007;\xa3ucja;03/04/2026;3;pilne',
    'b.jpg;008;Ann;03/04/2026;1;',
  ];
  const zip = folder.write(
    'day.zip',
    zipSync({
      'a.jpg': await sample(400).jpeg().toBuffer(),
      'list.csv': Buffer.from(rows.join('\r\n'), 'latin1'),
    }),
  );
  openProject(folder.path('p'), { create: true })[Symbol.dispose]();
  folder.write('home/settings.json', JSON.stringify({ grader: 'B' }));
  const faults = watchForFaults(page);
  const dialog = page.getByRole('dialog', { name: 'Check the table' });
  const menu = (name: string) => dialog.getByRole('combobox', { name });
  {
    await using engine = await serve(folder.path('home'), folder.path('p'));
    // Before the page loads, or the key can open the chooser before it is intercepted.
    page.on('filechooser', (chooser) => chooser.setFiles(zip));
    await page.goto(engine.url);
    await page.getByRole('button', { name: 'Import', exact: true }).waitFor();
    await page.keyboard.press('Shift+I');
    await expect(dialog.getByRole('alert')).toContainText('No header was found');
    for (const [header, label] of [
      ['Plik', 'Photo'],
      ['Numer', 'Patient ID'],
      ['Stopien', 'Grade'],
    ])
      await menu(`Use “${header}” as`).selectOption({ label });
    await menu('encoding').selectOption('windows-1250');
    await menu('03/04 means').selectOption('day-first');
    await menu('Scale of the grades').selectOption('messidor');
    await expect(dialog).toContainText("on Messidor's scale");
    await menu('“3” counts as').selectOption('2');
    await expect(dialog.getByRole('row', { name: 'Łucja' })).toContainText(/3 Apr 2026\s*2, Moderate/);
    await expect(dialog).toContainText(
      /1 row will be imported\.\s+1 row will be left out:\s*line 3\s*No photo is named b\.jpg/,
    );
    await expectAccessible(page);
    await dialog.getByRole('button', { name: 'Import', exact: true }).click();
    await expect(
      page.getByText(/Imported 1 new photo and 1 table row.*Central European. 1 file or row could not/),
    ).toBeVisible();

    await page.keyboard.press('Shift+I');
    await expect(menu('Use “Stopien” as')).toHaveValue('dr_grade');
    await expect(menu('Scale of the grades')).toHaveValue('icdr');
    await expect(dialog).toContainText('Łucja');
    await dialog.getByRole('button', { name: 'Cancel the import' }).click();
    await expect.poll(() => filesUnder(folder.path('p/cache/uploads'))).toEqual([]);
    expect(faults).toEqual([]);
  }
  using project = openProject(folder.path('p'));
  expect(
    project.db.prepare('SELECT name, date FROM patient JOIN visit ON patient.id = patient_id').all(),
  ).toEqual([{ name: 'Łucja', date: '2026-04-03' }]);
  expect(readsOf(project.db, 1)).toMatchObject([{ verdict: 2 }]);
});
