import { erase, paint } from '../../../shared/annotation/sheet.ts';
import { distance, type Point } from '../../../shared/geometry.ts';
import { polygon as fill } from '../../../shared/masks/shapes.ts';
import { drawPath } from '../marks.ts';
import type { ToolContext, Tool } from './tool.ts';

/** In screen pixels. A click this near the first corner closes the shape, as does a double click. */
const CLOSING = 6;

export function polygon(context: ToolContext): Tool {
  let corners: Point[] = [];
  let subtract = false;

  function finish(): void {
    if (corners.length < 3 || !context.mayEdit(context.layer)) return;
    const shape = fill(corners, context.size);
    corners = [];
    context.commit(
      subtract ? 'Polygon, subtracting' : 'Polygon',
      (subtract ? erase : paint)(context.layer, shape),
    );
  }

  return {
    busy: () => corners.length > 0,
    down(at) {
      if (corners.length === 0) {
        if (!context.mayEdit(context.layer)) return;
        subtract = at.subtract;
      }
      const near = (corner: Point, pixels: number): boolean => distance(corner, at) <= pixels * at.pixel;
      if (corners.length >= 3 && (near(corners[0], CLOSING) || near(corners[corners.length - 1], 2)))
        finish();
      else corners.push(at);
    },
    move: () => undefined,
    up: () => undefined,
    cancel: () => (corners = []),
    back: () => corners.pop(),
    finish,
    draw(pen, pixel, pointer) {
      if (corners.length === 0) return;
      drawPath(pen, pixel, pointer ? [...corners, pointer] : corners, subtract);
      pen.strokeRect(corners[0].x - 4 * pixel, corners[0].y - 4 * pixel, 8 * pixel, 8 * pixel);
    },
  };
}
