import { boundingBox, clamp, distance, type Box, type Point, type Size } from '../geometry.ts';
import { pushRun, unionAll, type Mask } from './mask.ts';

/** Collects the pixels whose centres lie between each pair of crossings that a shape has with a row. */
function scan(top: number, bottom: number, size: Size, crossings: (y: number) => number[]): Mask {
  const edges: number[] = [];
  const column = (x: number): number => clamp(Math.ceil(x - 0.5), 0, size.width);
  for (let y = Math.max(0, Math.floor(top)); y < Math.min(size.height, bottom); y++) {
    const xs = crossings(y + 0.5);
    for (let i = 0; i < xs.length; i += 2) {
      pushRun(edges, y * size.width + column(xs[i]), y * size.width + column(xs[i + 1]));
    }
  }
  return Uint32Array.from(edges);
}

/** Filled by the winding rule, so that a lasso that overshoots its start leaves no hole. */
export function polygon(corners: readonly Point[], size: Size): Mask {
  const box = boundingBox(corners);
  return scan(box.y, box.y + box.height, size, (y) => {
    const crossings: { x: number; turn: number }[] = [];
    corners.forEach((a, i) => {
      const b = corners[(i + 1) % corners.length];
      if (a.y <= y === b.y <= y) return;
      crossings.push({ x: a.x + ((y - a.y) / (b.y - a.y)) * (b.x - a.x), turn: Math.sign(b.y - a.y) });
    });
    let winding = 0;
    return crossings
      .sort((a, b) => a.x - b.x)
      .filter(({ turn }) => (winding === 0) !== ((winding += turn) === 0))
      .map(({ x }) => x);
  });
}

export function ellipse(box: Box, size: Size): Mask {
  const across = box.width / 2;
  const down = box.height / 2;
  return scan(box.y, box.y + box.height, size, (y) => {
    const half = across * Math.sqrt(1 - ((y - box.y - down) / down) ** 2);
    return half > 0 ? [box.x + across - half, box.x + across + half] : [];
  });
}

/** Where a brush's tip really lands: on a pixel's centre if its width is odd, between pixels if even. */
export function snapTip({ x, y }: Point, width: number): Point {
  const snap = (at: number): number => (width % 2 === 1 ? Math.floor(at) + 0.5 : Math.round(at));
  return { x: snap(x), y: snap(y) };
}

/** What a round brush covers between two points. A width of 1 covers the pixel under it, and leaves no gaps. */
export function stroke(from: Point, to: Point, width: number, size: Size): Mask {
  const a = snapTip(from, width);
  const b = snapTip(to, width);
  const tip = ({ x, y }: Point): Mask =>
    ellipse({ x: x - width / 2, y: y - width / 2, width, height: width }, size);
  const length = distance(a, b);
  if (length === 0) return tip(a);
  const side = ({ x, y }: Point, sign: number): Point => ({
    x: x + (sign * (a.y - b.y) * width) / 2 / length,
    y: y + (sign * (b.x - a.x) * width) / 2 / length,
  });
  return unionAll([tip(a), polygon([side(a, 1), side(b, 1), side(b, -1), side(a, -1)], size), tip(b)]);
}
