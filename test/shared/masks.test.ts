import fc from 'fast-check';
import { expect, test } from 'vitest';
import { components } from '../../shared/masks/components.ts';
import * as masks from '../../shared/masks/mask.ts';
import { polygon } from '../../shared/masks/shapes.ts';
import { anyMask, anyPixels, GRID, maskOf, pixelsOf } from '../support/masks.ts';

const { width } = GRID;
const centreOf = (i: number) => ({ x: (i % width) + 0.5, y: Math.floor(i / width) + 0.5 });

test('pixels survive the trip through runs', () => {
  fc.assert(
    fc.property(anyPixels, (pixels) => {
      expect(pixelsOf(maskOf(pixels))).toEqual(pixels);
    }),
  );
});

test.each([
  ['union', (p: boolean, q: boolean) => p || q],
  ['intersect', (p: boolean, q: boolean) => p && q],
  ['subtract', (p: boolean, q: boolean) => p && !q],
  ['difference', (p: boolean, q: boolean) => p !== q],
] as const)('%s agrees with the same rule pixel by pixel', (name, rule) => {
  fc.assert(
    fc.property(anyPixels, anyPixels, (a, b) => {
      expect(masks[name](maskOf(a), maskOf(b))).toEqual(maskOf(a.map((p, i) => rule(p, b[i]))));
    }),
  );
});

test('area, membership, centre and box agree with counting', () => {
  fc.assert(
    fc.property(anyPixels, (pixels) => {
      const mask = maskOf(pixels);
      const on = pixels.flatMap((p, i) => (p ? [centreOf(i)] : []));
      expect(masks.area(mask)).toBe(on.length);
      expect(pixels.map((_, i) => masks.contains(mask, centreOf(i), width))).toEqual(pixels);
      if (on.length === 0) return;
      const { box, centre } = masks.measure(mask, width);
      for (const [axis, length] of [
        ['x', box.width],
        ['y', box.height],
      ] as const) {
        const values = on.map((point) => point[axis]);
        expect([box[axis], box[axis] + length]).toEqual([
          Math.min(...values) - 0.5,
          Math.max(...values) + 0.5,
        ]);
        expect(centre[axis]).toBeCloseTo(values.reduce((a, b) => a + b) / on.length);
      }
    }),
  );
});

test('spans of a band of rows cover just that band', () => {
  fc.assert(
    fc.property(anyPixels, fc.nat(7), fc.nat(7), (pixels, top, rows) => {
      const seen = pixels.map(() => false);
      masks.forEachSpan(
        maskOf(pixels),
        width,
        (y, l, r) => seen.fill(true, y * width + l, y * width + r),
        top,
        top + rows,
      );
      expect(seen).toEqual(pixels.map((p, i) => p && i >= top * width && i < (top + rows) * width));
    }),
  );
});

test('components are what a flood fill finds, and do not wrap round the edge', () => {
  const touch = (i: number, j: number) =>
    Math.hypot(centreOf(i).x - centreOf(j).x, centreOf(i).y - centreOf(j).y) < 1.5;
  fc.assert(
    fc.property(anyMask, (mask) => {
      const left = new Set(pixelsOf(mask).flatMap((p, i) => (p ? [i] : [])));
      const expected = [];
      for (const seed of left) {
        const patch = new Set([seed]);
        for (const i of patch) for (const j of left) if (touch(i, j)) patch.add(j);
        for (const i of patch) left.delete(i);
        expected.push(maskOf(pixelsOf(mask).map((_, i) => patch.has(i))));
      }
      expect(components(mask, width)).toEqual(expected);
      expect(masks.unionAll(expected)).toEqual(mask);
    }),
  );
});

test('a triangle holds the pixels whose centres are inside it, even where it leaves the photo', () => {
  const corner = (offset: number) =>
    fc
      .record({ x: fc.integer({ min: -5, max: 15 }), y: fc.integer({ min: -5, max: 12 }) })
      .map(({ x, y }) => ({ x: x + offset, y: y + offset ** 2 }));
  fc.assert(
    fc.property(fc.tuple(corner(0.1234), corner(0.7713), corner(0.3179)), (corners) => {
      const found = pixelsOf(polygon(corners, GRID));
      const expected = found.map((_, i) => {
        const { x, y } = centreOf(i);
        const sides = corners.map(
          (a, k) => (corners[(k + 1) % 3].x - a.x) * (y - a.y) > (corners[(k + 1) % 3].y - a.y) * (x - a.x),
        );
        return new Set(sides).size === 1;
      });
      expect(found).toEqual(expected);
    }),
  );
});

test('a loop drawn twice round is still filled', () => {
  const square = [
    { x: 1, y: 1 },
    { x: 5, y: 1 },
    { x: 5, y: 4 },
    { x: 1, y: 4 },
  ];
  expect(masks.area(polygon([...square, ...square], GRID))).toBe(12);
});
