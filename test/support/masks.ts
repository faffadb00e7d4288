import fc from 'fast-check';
import { BLANK, type Sheet } from '../../shared/annotation/sheet.ts';
import { byKey, BUILT_IN_LAYERS } from '../../shared/layers.ts';
import { polygon } from '../../shared/masks/shapes.ts';
import { fromPixels, toPixels, type Mask } from '../../shared/masks/mask.ts';

export const GRID = { width: 11, height: 7 };
const COUNT = GRID.width * GRID.height;

export const anyPixels = fc.oneof(
  fc.array(fc.boolean(), { minLength: COUNT, maxLength: COUNT }),
  fc
    .array(fc.nat(COUNT - 1), { maxLength: 8 })
    .map((on) => Array.from({ length: COUNT }, (_, i) => on.includes(i))),
  fc.boolean().map((all) => Array<boolean>(COUNT).fill(all)),
);

export const maskOf = (pixels: boolean[]) => fromPixels(pixels.map(Number));
export const pixelsOf = (mask: Mask, size = GRID) => [...toPixels(mask, size)].map(Boolean);
export const anyMask = anyPixels.map(maskOf);

export const blankSheet = (): Sheet => ({ layers: byKey(BUILT_IN_LAYERS, () => BLANK), fovea: null });

export function rectangle(x: number, y: number, width: number, height: number, size = GRID) {
  return polygon(
    [
      { x, y },
      { x: x + width, y },
      { x: x + width, y: y + height },
      { x, y: y + height },
    ],
    size,
  );
}
