// Measures the editor on IDRiD_03 with all six layers. It prints figures and asserts none: see docs/annotating.md.
import type { Page } from '@playwright/test';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { annotate, layerRow, press, saved } from '../e2e/editor.ts';
import { test } from '../e2e/page.ts';
import { redfreeJson, serve } from '../support/cli.ts';
import { DATA, hasData } from '../support/files.ts';
import { filesUnder } from '../support/projects.ts';

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Main-thread time for each step of `act`, by Chromium's own clocks. */
async function costs(page: Page, steps: number, act: (step: number) => Promise<void>) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const read = async () =>
    new Map((await devtools.send('Performance.getMetrics')).metrics.map(({ name, value }) => [name, value]));
  const before = await read();
  for (let step = 0; step < steps; step++) {
    await act(step);
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const after = await read();
  await devtools.detach();
  const each = (name: string) => (((after.get(name) ?? 0) - (before.get(name) ?? 0)) * 1000) / steps;
  return { script: each('ScriptDuration'), frame: each('TaskDuration') };
}

/** Pans across new ground and zooms through every level, from nothing drawn. */
async function travel(page: Page) {
  // Red-free and back makes every tile stale, so that neither side gains from the other's work.
  for (const key of ['r', 'r', 'f', 'z']) await page.keyboard.press(key);
  await page.keyboard.down('Space');
  await press(page, [0, 0]);
  const pan = await costs(page, 60, (i) =>
    page.mouse.move(660 + 300 * Math.sin(i / 5), 420 + 250 * Math.cos(i / 7)),
  );
  await page.mouse.up();
  await page.keyboard.up('Space');
  await page.keyboard.press('f');
  const zoom = await costs(page, 60, (i) => page.mouse.wheel(0, i < 30 ? -50 : 50));
  return { pan: pan.frame, zoom: zoom.frame };
}

test('editor', async ({ page, folder }) => {
  test.skip(!hasData());
  test.setTimeout(900_000);
  const part = join(DATA, 'idrid', 'A. Segmentation');
  const files = filesUnder(part).filter((name) => /IDRiD_0[1-3]/.test(name));
  await redfreeJson('import', folder.path('p'), ...files.map((name) => join(part, name)));
  await redfreeJson('run', folder.path('p'));
  folder.write('home/settings.json', JSON.stringify({ grader: 'Benchmark' }));
  await using engine = await serve(folder.path('home'), folder.path('p'));
  await page.goto(engine.url);
  await annotate(page);
  await page.getByTitle('IDRiD_03.jpg').first().click();
  await saved(page);
  await page.keyboard.press('Shift+6');
  const toggleAll = async () => {
    for (const n of [1, 2, 3, 4, 5, 6]) await page.keyboard.press(`Shift+${n}`);
  };
  await page.waitForTimeout(3000);
  console.log(`${cpus().length} × ${cpus()[0].model}`);

  const rounds = [];
  for (let round = 0; round < 5; round++) {
    const layered = await travel(page);
    await toggleAll();
    rounds.push({ layered, alone: await travel(page) });
    await toggleAll();
  }
  for (const what of ['pan', 'zoom'] as const) {
    const layered = median(rounds.map((r) => r.layered[what]));
    const alone = median(rounds.map((r) => r.alone[what]));
    console.log(
      `${what}: ${layered.toFixed(1)} ms a frame with six layers, ${alone.toFixed(1)} alone: ${(layered / alone).toFixed(2)} times`,
    );
  }

  for (const [key, name] of [
    ['3', 'Hard exudates'],
    ['6', 'Vessels'],
  ]) {
    for (const each of [key, 'f', 'z']) await page.keyboard.press(each);
    await press(page, [0, 0]);
    const { script } = await costs(page, 200, (i) =>
      page.mouse.move(660 + i * Math.sin(i / 12), 420 + i * Math.cos(i / 12)),
    );
    await page.mouse.up();
    console.log(`brush on ${name.toLowerCase()}: ${script.toFixed(2)} ms of script a move`);
  }
  await saved(page);

  // From the key to the frame after the photo and its layers are in. Each photo is new to the page, but prefetched.
  const times = [];
  for (let round = 0; round < 3; round++) {
    await page.reload();
    await annotate(page);
    for (let step = 0; step < 2; step++) {
      await page.waitForTimeout(2500);
      times.push(
        await page.evaluate(async () => {
          const started = performance.now();
          window.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown' }));
          do await new Promise(requestAnimationFrame);
          while (!document.querySelector('[aria-label=Coverage]'));
          await new Promise(requestAnimationFrame);
          await new Promise((resolve) => setTimeout(resolve));
          return performance.now() - started;
        }),
      );
    }
  }
  await layerRow(page, 'Vessels').waitFor();
  console.log(
    `next photo: median ${median(times).toFixed(0)} ms, slowest ${Math.max(...times).toFixed(0)} ms`,
  );
});
