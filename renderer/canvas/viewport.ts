import { clamp, type Box, type Point, type Size } from '../../shared/geometry.ts';

/** Where the photo lies in the pane: `scale` is CSS pixels to a photo pixel, and x and y its top left corner. */
export interface Viewport extends Point {
  scale: number;
}

const MOST = 48;

export function toPhoto(view: Viewport, { x, y }: Point): Point {
  return { x: (x - view.x) / view.scale, y: (y - view.y) / view.scale };
}

export function toPane(view: Viewport, { x, y }: Point): Point {
  return { x: x * view.scale + view.x, y: y * view.scale + view.y };
}

export function centredOn(point: Point, scale: number, pane: Size): Viewport {
  return { scale, x: pane.width / 2 - point.x * scale, y: pane.height / 2 - point.y * scale };
}

export function fitting(box: Box, pane: Size): Viewport {
  const scale = Math.min(pane.width / box.width, pane.height / box.height, MOST);
  return centredOn({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, scale, pane);
}

/** The photo's point under `anchor` stays under it. */
export function zoomed(view: Viewport, wanted: number, anchor: Point, least: number): Viewport {
  const scale = clamp(wanted, least, MOST);
  const fixed = toPhoto(view, anchor);
  return { scale, x: anchor.x - fixed.x * scale, y: anchor.y - fixed.y * scale };
}

/** Keeps the photo reaching the pane's centre, so that it cannot be dragged out of sight. */
export function inSight(view: Viewport, photo: Size, pane: Size): Viewport {
  return {
    scale: view.scale,
    x: clamp(view.x, pane.width / 2 - photo.width * view.scale, pane.width / 2),
    y: clamp(view.y, pane.height / 2 - photo.height * view.scale, pane.height / 2),
  };
}
