import { expect } from '@playwright/test';
import { openProject } from '../../../electron/engine/project/project.ts';
import { addRead } from '../../../electron/engine/project/reads.ts';
import { serve } from '../../support/cli.ts';
import { trueGrade, unseenCamera } from '../../support/unseenCamera.ts';
import { answer, expectAccessible, goTo, photoShown, rowsOf, test, watchForFaults } from '../page.ts';

test('a grader corrects, retrains, compares, re-runs, rolls back and adopts again', async ({
  page,
  folder,
}) => {
  const faults = watchForFaults(page);
  const project = await unseenCamera(folder, 'p', 100, 'dr_grade', trueGrade);
  await using engine = await serve(folder.path('home'), project);
  await page.goto(engine.url);
  const button = (name: string | RegExp) => page.getByRole('button', { name });
  const versions = page.getByRole('navigation', { name: 'Versions' });
  const inUse = versions.getByRole('button', { name: 'In use' });
  const missed = rowsOf(page).and(page.getByRole('option', { selected: true }));
  async function expectModelToSay(words: RegExp) {
    await goTo(page, 'Annotation', 'Photos');
    await expect(missed).toHaveText(words);
    await goTo(page, 'Models', 'Retraining');
  }

  await goTo(page, 'Models', 'Retraining');
  await page.getByRole('region', { name: 'Model cards' }).getByText('Grade and edema risk').click();
  await expect(page.getByRole('row', { name: 'Grade, quadratic kappa IDRiD' })).toBeVisible();
  await page.getByRole('region', { name: 'Check these' }).getByRole('button').first().click();
  await expect(missed).toHaveText(/png.*[01] ·/);
  await photoShown(page);
  await page.keyboard.press('2');
  await answer(page, 'Your name', 'Grader A');
  await expect(missed.getByTitle('Final grade, by Grader A')).toHaveText('2');

  await goTo(page, 'Models', 'Retraining');
  await button(/^Retrain T/).click();
  await expect(button(/^Cancel/).first()).toBeVisible();
  await expect(inUse).toHaveText(/Version 1/);
  const comparison = page.getByRole('region', { name: 'Comparison' });
  await expect(comparison).toContainText('It is clearly better than the bundled models');
  await expect(comparison.getByRole('table', { name: 'After' })).toBeVisible();
  await comparison.getByText(/result changed: [1-9]/).click();
  await expect(comparison.getByRole('row', { name: /png Grade 2 Grade [01] Grade 2/ }).first()).toBeVisible();
  await expectAccessible(page);
  await expectModelToSay(/[01] ·/);
  await button('Re-run 100 with these models').click();
  await expectModelToSay(/2 · Moderate/);

  await button('Roll back').click();
  await expect(inUse).toHaveText(/Bundled/);
  await expectModelToSay(/[01] ·/);
  await versions.getByRole('button', { name: 'Version 1' }).click();
  await button('Adopt').click();
  await expect(inUse).toHaveText(/Version 1/);
  await expectModelToSay(/2 · Moderate/);
  expect(faults).toEqual([]);
});

test('a refusal and a score list what they left out, and the score goes out of date', async ({
  page,
  folder,
}) => {
  const faults = watchForFaults(page);
  const path = await unseenCamera(folder, 'p', 4, 'dr_grade', (n) => (n < 2 ? null : trueGrade(n)));
  {
    using project = openProject(path);
    for (const [grader, verdict] of [
      ['Grader B', 0],
      ['Grader C', 3],
    ] as const)
      addRead(project.db, 1, { grader, stage: 'first', verdict, edemaRisk: null, modelVisible: false });
  }
  await using engine = await serve(folder.path('home'), path);
  await page.goto(engine.url);
  const button = (name: string | RegExp) => page.getByRole('button', { name });
  const disputed = page.getByRole('row', { name: /000.png Grade Grader C it differs/i });

  await goTo(page, 'Models', 'Retraining');
  await button(/^Retrain T/).click();
  await answer(page, 'Your name', 'Grader A');
  await expect(disputed).toBeVisible();
  await expectAccessible(page);

  await goTo(page, 'Models', 'Scores');
  await button('Score the models').click();
  await page.getByText('Photos with work that was left out: 1').click();
  await expect(disputed).toBeVisible();
  await expect(page.getByText('Out of date.')).toBeHidden();
  await disputed.getByRole('button').click();
  await photoShown(page);
  await page.keyboard.press('2');
  await goTo(page, 'Models', 'Scores');
  await expect(page.getByText('Out of date. Labels have been added or changed since.')).toBeVisible();
  expect(faults).toEqual([]);
});
