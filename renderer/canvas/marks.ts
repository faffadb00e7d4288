import type { Box, Point } from '../../shared/geometry.ts';
import type { Landmarks } from '../../shared/screening/fields.ts';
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

export function cornersOf({ x, y, width, height }: Box): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

export function drawPath(
  pen: CanvasRenderingContext2D,
  pixel: number,
  points: readonly Point[],
  dashed = false,
): void {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  if (dashed) pen.setLineDash([5 * pixel, 4 * pixel]);
  strokeVisibly(pen, pixel);
}

/** Points out a lesion from a little way off, so that its own edge stays in view. */
export function frameMark({ x, y, width, height }: Box): Marks {
  return (pen, pixel) => {
    const gap = 10 * pixel;
    const corners = cornersOf({ x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap });
    drawPath(pen, pixel, [...corners, corners[0]], true);
  };
}

/** Dashed, so that they are not taken for the outlines of lesions. */
export function dustMark(spots: readonly (Point & { radius: number })[]): Marks {
  return (pen, pixel) => {
    pen.beginPath();
    for (const { x, y, radius } of spots) {
      pen.moveTo(x + radius + 3 * pixel, y);
      pen.arc(x, y, radius + 3 * pixel, 0, 2 * Math.PI);
    }
    pen.setLineDash([3 * pixel, 3 * pixel]);
    strokeVisibly(pen, pixel, '#bbb');
  };
}

/** Rings at one and two disc diameters round the fovea, and the quadrants' lines through the disc. */
export function gridMark({ disc, fovea }: Landmarks): Marks {
  return (pen, pixel) => {
    if (!disc) return;
    for (const diameters of [1, 2]) {
      pen.beginPath();
      if (fovea) pen.arc(fovea.x, fovea.y, diameters * disc.diameter, 0, 2 * Math.PI);
      strokeVisibly(pen, pixel);
    }
    const reach = 8 * disc.diameter;
    drawPath(
      pen,
      pixel,
      [-reach, reach].map((d) => ({ x: disc.x + d, y: disc.y })),
      true,
    );
    drawPath(
      pen,
      pixel,
      [-reach, reach].map((d) => ({ x: disc.x, y: disc.y + d })),
      true,
    );
  };
}

/** Rings or boxes lesions from a little way off. On a dot, a shape is told apart more easily than a colour. */
export function shapeMarks(boxes: readonly Box[], shape: 'circle' | 'square', colour: string): Marks {
  return (pen, pixel) => {
    pen.beginPath();
    for (const { x, y, width, height } of boxes) {
      const centre = { x: x + width / 2, y: y + height / 2 };
      const reach = Math.max(width, height) / 2 + 6 * pixel;
      if (shape === 'square') pen.rect(centre.x - reach, centre.y - reach, 2 * reach, 2 * reach);
      else {
        pen.moveTo(centre.x + reach, centre.y);
        pen.arc(centre.x, centre.y, reach, 0, 2 * Math.PI);
      }
    }
    strokeVisibly(pen, pixel, colour);
  };
}

/** A ring round the place, with its number beside it. */
export function pinMark({ x, y }: Point, number: number): Marks {
  return (pen, pixel) => {
    pen.beginPath();
    pen.arc(x, y, 16 * pixel, 0, 2 * Math.PI);
    strokeVisibly(pen, pixel, '#ffd24a');
    pen.translate(x, y);
    pen.scale(pixel, pixel);
    pen.fillStyle = '#ffd24a';
    pen.fillRect(12, -30, 20, 18);
    Object.assign(pen, { fillStyle: '#000', font: 'bold 13px sans-serif', textAlign: 'center' });
    pen.fillText(String(number), 22, -16);
  };
}
