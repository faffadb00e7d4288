import { boundingBox, clamp, type Point, type Size } from '../geometry.ts';
import { pushRun, type Mask } from './mask.ts';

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
