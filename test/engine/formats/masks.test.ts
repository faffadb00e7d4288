import fc from 'fast-check';
import sharp, { type Sharp } from 'sharp';
import { expect, test } from 'vitest';
import { columnRuns } from '../../../electron/engine/formats/coco.ts';
import { readMaskFile } from '../../../electron/engine/formats/maskFile.ts';
import { greyImage } from '../../../electron/engine/formats/maskImages.ts';
import { toPixels, union } from '../../../shared/masks/mask.ts';
import { scratch } from '../../support/files.ts';
import { anyMask, GRID, pixelsOf, rectangle } from '../../support/masks.ts';
import { sample } from '../../support/pictures.ts';

const size = { width: 37, height: 20 };
const mask = union(rectangle(3, 4, 9, 5, size), rectangle(36, 19, 1, 1, size));
const pixels = toPixels(mask, size);
const coloured = (on: number[], off: number[]) =>
  sharp(Uint8Array.from([...pixels].flatMap((value) => (value ? on : off))), {
    raw: { ...size, channels: on.length as 3 | 4 },
  });

async function read(image: Sharp) {
  using folder = scratch({ file: await image.toBuffer() });
  return await readMaskFile(folder.path('file'));
}

test.each([
  ['white on black', () => greyImage(pixels, size).png()],
  [
    'labels of 0 and 1',
    () =>
      greyImage(
        pixels.map((value) => value & 1),
        size,
      ).png(),
  ],
  [
    '16-bit labels of 0 and 1',
    () =>
      sharp(
        Uint16Array.from(pixels, (value) => value & 1),
        { raw: { ...size, channels: 1 } },
      )
        .toColourspace('grey16')
        .png(),
  ],
  ['a red palette', () => coloured([255, 0, 0], [0, 0, 0]).png({ palette: true })],
  ['red with full alpha', () => coloured([255, 0, 0, 255], [0, 0, 0, 255]).tiff({ compression: 'lzw' })],
  ['black on a transparent layer', () => coloured([0, 0, 0, 255], [255, 255, 255, 0]).png()],
  ['a GIF', () => greyImage(pixels, size).gif()],
  ['a one-bit TIFF', () => greyImage(pixels, size).tiff({ compression: 'ccittfax4', bitdepth: 1 })],
])('a mask saved as %s is read exactly', async (_, make) => {
  expect(await read(make())).toEqual({ mask, ...size });
});

test('ambiguous masks are refused with the cause, and a photograph is not a mask', async () => {
  await expect(read(greyImage(pixels, size).jpeg())).rejects.toThrow(/shades.*lossless/);
  await expect(read(greyImage(pixels, size).negate().png())).rejects.toThrow(/invert/);
  expect(await read(sample(200).png())).toBeNull();
  expect(await read(sample(200).greyscale().png())).toBeNull();
});

test("COCO's runs, read down the columns, give the mask back", () => {
  fc.assert(
    fc.property(anyMask, (any) => {
      const down = columnRuns(any, GRID).flatMap((length, i) => Array<boolean>(length).fill(i % 2 === 1));
      expect(down).toHaveLength(GRID.width * GRID.height);
      expect(down.map((_, i) => down[(i % GRID.width) * GRID.height + Math.floor(i / GRID.width)])).toEqual(
        pixelsOf(any),
      );
    }),
  );
});
