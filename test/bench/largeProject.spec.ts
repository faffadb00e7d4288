// How a project of 100,000 photos compares with one of 10,000, in a browser (docs/performance.md).
import { expect, type Page } from '@playwright/test';
import { median, range } from 'd3-array';
import { projectMenu, test } from '../e2e/page.ts';
import { serve } from '../support/cli.ts';
import { largeProject } from '../support/largeProject.ts';

/** From an action in the page until the frame in which a part of it has changed. */
function timed(page: Page, watched: string, action: string) {
  return page.evaluate(
    ([selector, act]) =>
      new Promise<number>((resolve) => {
        const text = () => document.querySelector(selector)?.textContent;
        const before = text();
        const started = performance.now();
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
    await largeProject(folder.path('Programme'), photos);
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
      await projectMenu(page, 'Close the project');
      await expect(page.getByRole('button', { name: 'Programme' })).toBeVisible();
      await measure('open', '[aria-label="Next step"] h2', 'click:Programme');
      await measure('visits', list, 'click:Screening');
      await measure('next visit', 'main', 'key:ArrowDown');
      await measure('filter', list, `Show:${['referred', 'signed'][n % 2]}`);
      await measure('filter', list, 'Show:all');
      await measure('sort', list, `Order:${['patient', 'date'][n % 2]}`);
      await measure('sort', list, 'Order:risk');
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
