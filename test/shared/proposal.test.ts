import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clamp, fromCrop, toCrop } from '../../shared/geometry.ts';
import { measure } from '../../shared/masks/mask.ts';
import { confidences, enlarge, proposedPatches } from '../../shared/masks/proposal.ts';

const photo = { width: 30, height: 20 };
const anySquare = fc.record({
  left: fc.integer({ min: -8, max: 12 }),
  top: fc.integer({ min: -8, max: 12 }),
  side: fc.integer({ min: 3, max: 40 }),
});

test('the crop mapping is undone by its inverse', () => {
  fc.assert(
    fc.property(anySquare, fc.nat(100), fc.nat(100), (square, x, y) => {
      const back = fromCrop(toCrop({ x, y }, square, 64), square, 64);
      expect(Math.hypot(back.x - x, back.y - y)).toBeLessThan(1e-9);
    }),
  );
});

test('enlarging, which skips empty stretches, equals plain bilinear interpolation', () => {
  const sparse = fc.array(fc.oneof({ arbitrary: fc.constant(0), weight: 5 }, fc.nat(255)), {
    minLength: 36,
    maxLength: 36,
  });
  fc.assert(
    fc.property(sparse, anySquare, (values, square) => {
      enlarge({ values: Uint8Array.from(values), size: 6, square }, photo).forEach((found, i) => {
        const { x, y } = toCrop({ x: (i % 30) + 0.5, y: Math.floor(i / 30) + 0.5 }, square, 6);
        const weight = (at: number, cell: number) => Math.max(0, 1 - Math.abs(clamp(at - 0.5, 0, 5) - cell));
        const sum = values.reduce(
          (s, value, k) => s + value * weight(x, k % 6) * weight(y, Math.floor(k / 6)),
          0,
        );
        const expected = x > 0 && x < 6 && y > 0 && y < 6 ? sum : 0;
        if (Math.abs(found - expected) > 0.51) expect(found).toBe(expected);
      });
    }),
  );
});

test('a lesion lands where the crop shows it, and a speck is dropped', () => {
  const values = new Uint8Array(16 * 16);
  for (const i of [5 * 16 + 8, 5 * 16 + 9, 6 * 16 + 8, 6 * 16 + 9]) values[i] = 204;
  values[12 * 16 + 3] = 190;
  const map = { values, size: 16, square: { left: 10, top: -8, side: 64 } };
  const size = { width: 90, height: 50 };
  const patches = proposedPatches(map, size, 0.4);
  expect(patches.map((patch) => measure(patch, 90).centre)).toEqual([{ x: 46, y: 16 }]);
  expect(confidences(map, size, patches)).toEqual([0.8]);
});
