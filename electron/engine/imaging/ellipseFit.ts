// Fits an upright ellipse to points, of which many may lie elsewhere.
import { range } from 'd3-array';
import { randomInt, randomLcg } from 'd3-random';
import type { Point } from '../../../shared/geometry.ts';

/** Its centre, and half its width and height. */
export interface Ellipse extends Point {
  across: number;
  down: number;
}

const TRIES = 600;
const REFINEMENTS = 3;

/** How far outside the ellipse a point lies, along the line from its centre. Negative inside. */
export function beyond(ellipse: Ellipse, { x, y }: Point): number {
  const dx = x - ellipse.x;
  const dy = y - ellipse.y;
  const share = Math.sqrt((dx / ellipse.across) ** 2 + (dy / ellipse.down) ** 2);
  return share === 0 ? -ellipse.across : Math.sqrt(dx * dx + dy * dy) * (1 - 1 / share);
}

/** Gauss-Jordan elimination. Normal equations need no pivoting. */
function solve(rows: number[][]): number[] {
  for (const [i, pivot] of rows.entries())
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      pivot.forEach((value, k) => (row[k] -= factor * value));
    }
  return rows.map((row, i) => row[rows.length] / row[i]);
}

/** Least squares for ax² + by² + cx + dy = 1, about a point inside. Its radii are NaN if that is no ellipse. */
function through(points: readonly Point[], inside: Point): Ellipse {
  const terms = points.map((point) => {
    const x = point.x - inside.x;
    const y = point.y - inside.y;
    return [x * x, y * y, x, y, 1];
  });
  const [a, b, c, d] = solve(
    range(4).map((i) => range(5).map((k) => terms.reduce((sum, term) => sum + term[i] * term[k], 0))),
  );
  const level = 1 + c ** 2 / (4 * a) + d ** 2 / (4 * b);
  return {
    x: inside.x - c / (2 * a),
    y: inside.y - d / (2 * b),
    across: Math.sqrt(level / a),
    down: Math.sqrt(level / b),
  };
}

/** The ellipse that most points lie on (RANSAC). It is seeded, so that a preview and an export agree. */
export function fitEllipse(points: readonly Point[], inside: Point, tolerance: number): Ellipse | null {
  if (points.length < 4) return null;
  const pick = randomInt.source(randomLcg(1))(points.length);
  const pointsOn = (ellipse: Ellipse): Point[] =>
    points.filter((point) => Math.abs(beyond(ellipse, point)) <= tolerance);
  let most: Point[] = [];
  for (let n = 0; n < TRIES; n++) {
    const four = range(4).map(() => points[pick()]);
    const found = pointsOn(through(four, inside));
    if (found.length > most.length) most = found;
  }
  for (let n = 0; n < REFINEMENTS; n++) most = pointsOn(through(most, inside));
  const fitted = through(most, inside);
  return fitted.across > 0 && fitted.down > 0 ? fitted : null;
}
