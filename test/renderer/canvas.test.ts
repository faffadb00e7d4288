import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compose, PLAIN, type Patch, type Wash } from '../../shared/masks/compose.ts';
import { fitting, toPane, toPhoto, zoomed } from '../../renderer/canvas/viewport.ts';
import { anyMask, GRID, pixelsOf } from '../support/masks.ts';

function shown(patch: Patch, washes: Wash[]) {
  const pixels = new Uint8ClampedArray(patch.width * patch.height * 4);
  compose(pixels, patch, GRID.width, washes, PLAIN);
  return [...pixels.filter((_, i) => i % 4 === 0)];
}

test('at 1:1 a wash covers exactly its mask', () => {
  fc.assert(
    fc.property(anyMask, (mask) => {
      expect(
        shown({ x: 0, y: 0, ...GRID, zoom: 1 }, [{ mask, colour: '#ff0000', outline: false }]).map(Boolean),
      ).toEqual(pixelsOf(mask));
    }),
  );
});

test('a part composed alone matches the whole, so tiles show no seams', () => {
  fc.assert(
    fc.property(anyMask, anyMask, fc.nat(30), fc.nat(20), (a, b, x, y) => {
      const washes = [
        { mask: a, colour: '#400000', outline: false },
        { mask: b, colour: '#ff0000', outline: true },
      ];
      const whole = shown({ x: 0, y: 0, width: 44, height: 28, zoom: 4 }, washes);
      const part = shown({ x, y, width: 9, height: 6, zoom: 4 }, washes);
      expect(part).toEqual(part.map((_, i) => whole[(y + Math.floor(i / 9)) * 44 + x + (i % 9)]));
    }),
  );
});

test('a lesion of one pixel still shows when zoomed out', () => {
  const wash = { mask: Uint32Array.of(60, 61), colour: '#ff0000', outline: false };
  expect(shown({ x: 0, y: 0, width: 3, height: 2, zoom: 0.25 }, [wash])).toEqual([0, 0, 0, 0, 255, 0]);
});

test('zooming keeps the point under the pointer still', () => {
  const view = fitting({ x: 0, y: 0, width: 4288, height: 2848 }, { width: 800, height: 700 });
  expect(toPane(view, { x: 4288, y: 1424 })).toEqual({ x: 800, y: 350 });
  const anchor = { x: 123, y: 456 };
  const after = toPane(zoomed(view, 3, anchor, 0.1), toPhoto(view, anchor));
  expect(Math.hypot(after.x - 123, after.y - 456)).toBeLessThan(1e-6);
});
