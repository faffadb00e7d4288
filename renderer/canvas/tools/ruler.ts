import { distance, type Point } from '../../../shared/geometry.ts';
import { drawPath } from '../marks.ts';
import type { Tool } from './tool.ts';

/** Measures in disc diameters, or in pixels where no disc was found. It changes nothing, so it needs no editor. */
export function ruler(discDiameter: number | undefined): Tool {
  let ends: [Point, Point] | undefined;
  let dragging = false;
  return {
    busy: () => dragging,
    down(at) {
      ends = [at, at];
      dragging = true;
    },
    move(at) {
      if (ends && dragging) ends[1] = at;
    },
    up: () => (dragging = false),
    cancel: () => (ends = undefined),
    draw(pen, pixel) {
      if (!ends) return;
      drawPath(pen, pixel, ends);
      const length = distance(...ends);
      const text = discDiameter
        ? `${(length / discDiameter).toFixed(2)} DD`
        : `${length.toFixed(0)} px (no disc found)`;
      pen.translate(ends[1].x, ends[1].y);
      pen.scale(pixel, pixel);
      Object.assign(pen, {
        font: '600 14px system-ui',
        lineWidth: 3,
        strokeStyle: '#000',
        fillStyle: '#fff',
      });
      pen.strokeText(text, 10, -8);
      pen.fillText(text, 10, -8);
    },
  };
}
