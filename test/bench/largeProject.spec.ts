// How a project of 100,000 photos compares with one of 10,000, in a browser (docs/performance.md).
import { expect, type Page } from '@playwright/test';
import { median, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { storePhotoBytes } from '../../electron/engine/project/photoFiles.ts';
import { addPhoto } from '../../electron/engine/project/photos.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { getVisit, visitIdOf } from '../../electron/engine/project/visits.ts';
import { updateListings } from '../../electron/engine/screening/listings.ts';
import { placeInVisit } from '../../electron/engine/screening/regroup.ts';
import { sign, versionOf } from '../../electron/engine/screening/signing.ts';
import type { Grade } from '../../shared/grading.ts';
import { test } from '../e2e/page.ts';
import { serve } from '../support/cli.ts';
import { graded } from '../support/findings.ts';
import { sample } from '../support/pictures.ts';
import { visitRead } from '../support/reads.ts';
import { bundled } from '../support/unseenCamera.ts';

/** Two photos a visit, all with made-up predictions, and nine visits in ten signed. The photos share 50 files. */
async function build(path: string, photos: number) {
  using project = openProject(path, { create: true });
  const { db } = project;
  const random = randomLcg(0.5);
  const files = await Promise.all(
    range(50).map(async (n) =>
      storePhotoBytes(
        path,
        await sample(700 + n)
          .jpeg()
          .toBuffer(),
      ),
    ),
  );
  db.transaction(() => {
    for (const n of range(photos / 2)) {
      const grade = (random() < 0.8 ? 0 : Math.ceil(4 * random())) as Grade;
      const ids = ['left', 'right'].map((eye) => {
        const { id } = addPhoto(db, { name: `P${n}_${eye}.jpg` }, { ...files[0], hash: `${n}${eye}` });
        db.prepare("INSERT INTO observation (id, photo_id, networks, seen) VALUES (:id, :id, '', '{}')").run({
          id,
        });
        db.prepare("INSERT INTO prediction VALUES (NULL, :id, :model, '', :id, :findings)").run({
          id,
          model: bundled.version,
          findings: JSON.stringify(graded(grade, random())),
        });
        return id;
      });
      placeInVisit(
        db,
        ids,
        { identifier: `P${n}`, name: `Patient ${n}`, birthDate: null },
        `2026-01-${10 + (n % 20)}`,
        'A',
      );
      const visit = getVisit(db, visitIdOf(db, ids[0]));
      if (n < 0.45 * photos) sign(db, visit.id, versionOf(visit), visitRead({ typedGrade: grade }), 'A');
    }
    updateListings(db);
    for (const [n, { hash, width }] of files.entries())
      db.prepare('UPDATE photo SET hash = ?, width = ?, height = ? WHERE id % 50 = ?').run(
        hash,
        width,
        width,
        n,
      );
  })();
}

/** From an action in the page until the frame in which a part of it has changed. */
function timed(page: Page, watched: string, action: string) {
  return page.evaluate(
    ([selector, act]) =>
      new Promise<number>((resolve) => {
        const text = () => document.querySelector(selector)?.textContent;
        const [before, started] = [text(), performance.now()];
        const set = (label: string, value: string, event: string) => {
          const field = document.querySelector<HTMLInputElement>(`[aria-label="${label}"]`);
          if (field) Object.assign(field, { value }).dispatchEvent(new Event(event));
        };
        const [verb, what] = act.split(':');
        if (verb === 'click')
          [...document.querySelectorAll('button')].find((each) => each.textContent.includes(what))?.click();
        else if (verb === 'key')
          document.body.dispatchEvent(new KeyboardEvent('keydown', { key: what, code: what, bubbles: true }));
        else set(verb, what, verb === 'Search' ? 'input' : 'change');
        const look = () =>
          text() && text() !== before ? resolve(performance.now() - started) : requestAnimationFrame(look);
        look();
      }),
    [watched, action],
  );
}

for (const photos of [10_000, 100_000]) {
  test(`${photos} photos`, async ({ page, folder }) => {
    test.setTimeout(20 * 60_000);
    await build(folder.path('Programme'), photos);
    folder.write('home/settings.json', JSON.stringify({ grader: 'B' }));
    await using engine = await serve(folder.path('home'), folder.path('Programme'));
    await page.goto(engine.url);
    const list = '[aria-label="Visits"][role="listbox"]';
    const times: Record<string, number[]> = {};
    async function measure(name: string, watched: string, action: string) {
      await page.waitForTimeout(400);
      (times[name] ??= []).push(await timed(page, watched, action));
    }
    for (const n of range(9)) {
      await page.getByRole('button', { name: 'Projects' }).click();
      await expect(page.getByRole('button', { name: 'Programme' })).toBeVisible();
      await measure('open', list, 'click:Programme');
      await measure('next visit', 'main', 'key:ArrowDown');
      await measure('filter', list, `Show:${['Referred', 'Signed'][n % 2]}`);
      await measure('filter', list, 'Show:All');
      await measure('sort', list, `Order:${['By patient', 'By date'][n % 2]}`);
      await measure('sort', list, 'Order:By risk');
      await measure('search', list, `Search:P${4321 + n}_`);
      await timed(page, list, 'Search:');
    }
    console.log(
      photos,
      Object.entries(times)
        .map(([name, each]) => `${name} ${median(each)?.toFixed() ?? ''} ms`)
        .join(', '),
    );
    await page.screenshot({ path: test.info().outputPath('visits.png') });
  });
}
