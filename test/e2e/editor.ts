import { expect, type Page } from '@playwright/test';
import { layersOf } from '../../electron/engine/project/layers.ts';
import { getPhoto } from '../../electron/engine/project/photos.ts';
import { openProject } from '../../electron/engine/project/project.ts';
import { goTo, photoOf, photoShown } from './page.ts';

export const layersPanel = (page: Page) => page.getByRole('region', { name: 'Layers' });
export const layerRow = (page: Page, name: string) =>
  layersPanel(page).getByRole('listitem').filter({ hasText: name });

export async function saved(page: Page) {
  await expect(page.getByLabel('Saving')).toHaveText('Saved');
}

export async function annotate(page: Page) {
  await goTo(page, 'Annotation', 'Annotate');
  await photoShown(page);
  await saved(page);
}

/** Presses and drags through points given from the pane's centre, and leaves the button down. */
export async function press(page: Page, ...points: [number, number][]) {
  const box = await photoOf(page).boundingBox();
  if (!box) throw new Error('The photo is not shown.');
  for (const [i, [x, y]] of points.entries()) {
    await page.mouse.move(box.x + box.width / 2 + x, box.y + box.height / 2 + y, { steps: 3 });
    if (i === 0) await page.mouse.down();
  }
}

export async function draw(page: Page, ...points: [number, number][]) {
  await press(page, ...points);
  await page.mouse.up();
}

/** Reads the project itself, once no engine holds it. */
export function storedLayers(folder: string, photoId = 1) {
  using project = openProject(folder);
  return layersOf(project.db, getPhoto(project.db, photoId));
}
