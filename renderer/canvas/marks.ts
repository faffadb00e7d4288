import type { Point } from '../../shared/geometry.ts';
import type { Marks } from './viewer.ts';

/** Strokes the current path light on dark, which shows on any part of a fundus. */
export function strokeVisibly(pen: CanvasRenderingContext2D, pixel: number, colour = '#fff'): void {
  for (const [style, width] of [
    ['#000a', 3],
    [colour, 1.25],
  ] as const) {
    pen.strokeStyle = style;
    pen.lineWidth = width * pixel;
    pen.stroke();
  }
}

/** A cross with an open centre, so that the fovea itself stays in view. */
export function foveaMark({ x, y }: Point): Marks {
  return (pen, pixel) => {
    pen.beginPath();
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      pen.moveTo(x + dx * 5 * pixel, y + dy * 5 * pixel);
      pen.lineTo(x + dx * 13 * pixel, y + dy * 13 * pixel);
    }
    strokeVisibly(pen, pixel);
  };
}
