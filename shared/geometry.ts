// Coordinates are continuous: the pixel in column 0 reaches from 0 to 1, and its centre is at 0.5.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Point, Size {}

/** The square around the retina, which is what the networks see. It may reach past the photo's edge. */
export interface Square {
  left: number;
  top: number;
  side: number;
}

export function toCrop({ x, y }: Point, square: Square, size: number): Point {
  return { x: ((x - square.left) * size) / square.side, y: ((y - square.top) * size) / square.side };
}

export function fromCrop({ x, y }: Point, square: Square, size: number): Point {
  return { x: (x * square.side) / size + square.left, y: (y * square.side) / size + square.top };
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function boundingBox(points: readonly Point[]): Box {
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (const { x, y } of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function convexHull(points: readonly Point[]): Point[] {
  const half = (ordered: Point[]): Point[] => {
    const chain: Point[] = [];
    for (const c of ordered) {
      while (chain.length >= 2) {
        const [a, b] = chain.slice(-2);
        if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) break;
        chain.pop();
      }
      chain.push(c);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return [...half(sorted), ...half(sorted.toReversed())];
}

export function isWithin(hull: readonly Point[], { x, y }: Point): boolean {
  const sides = hull.map((from, i) => {
    const to = hull[(i + 1) % hull.length];
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
  });
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}
