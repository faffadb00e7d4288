// Which parts of a retina an annotator has had on screen, zoomed in, as a mask over a coarse grid.
import type { Box, Point, Size } from '../geometry.ts';
import { area, forEachSpan, subtract, type Mask } from '../masks/mask.ts';
import { polygon } from '../masks/shapes.ts';

export const COVERAGE_GRID: Size = { width: 48, height: 32 };

/** Zoomed in means that the photo's shorter side would fill this many screen pixels, or 1:1 if it has fewer. */
const CLOSE_UP = 1600;

export function closeUpScale({ width, height }: Size): number {
  return Math.min(1, CLOSE_UP / Math.min(width, height));
}

/** The cells that lie wholly within a part of the photo. */
export function cellsWithin(view: Box, photo: Size): Mask {
  const across = COVERAGE_GRID.width / photo.width;
  const down = COVERAGE_GRID.height / photo.height;
  const left = Math.ceil(view.x * across - 0.01);
  const right = Math.floor((view.x + view.width) * across + 0.01);
  const top = Math.ceil(view.y * down - 0.01);
  const bottom = Math.floor((view.y + view.height) * down + 0.01);
  const x1 = Math.max(left, right);
  const y1 = Math.max(top, bottom);
  return polygon(
    [
      { x: left, y: top },
      { x: x1, y: top },
      { x: x1, y: y1 },
      { x: left, y: y1 },
    ],
    COVERAGE_GRID,
  );
}

export function shareSeen(retina: Mask, seen: Mask): number {
  return retina.length === 0 ? 0 : 1 - area(subtract(retina, seen)) / area(retina);
}

/** Where to centre a view of this size to carry on the sweep; null once all has been seen. */
export function nextUnseen(retina: Mask, seen: Mask, view: Size, photo: Size): Point | null {
  const unseen = subtract(retina, seen);
  if (unseen.length === 0) return null;
  const cellWidth = photo.width / COVERAGE_GRID.width;
  const cellHeight = photo.height / COVERAGE_GRID.height;
  const top = Math.floor(unseen[0] / COVERAGE_GRID.width);
  const rows = Math.max(1, Math.floor(view.height / cellHeight));
  let left = COVERAGE_GRID.width;
  // The leftmost unseen cell of the band, so that the sweep runs like lines of text.
  forEachSpan(unseen, COVERAGE_GRID.width, (_, from) => (left = Math.min(left, from)), top, top + rows);

  return { x: left * cellWidth + view.width / 2, y: top * cellHeight + view.height / 2 };
}
