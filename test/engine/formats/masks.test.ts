import fc from 'fast-check';
import sharp, { type Sharp } from 'sharp';
import { expect, test } from 'vitest';
import { columnRuns } from '../../../electron/engine/formats/coco.ts';
import { expandCounts, fromColumnRuns, readCoco } from '../../../electron/engine/formats/cocoRead.ts';
import { parseMaskValues } from '../../../electron/engine/formats/maskValues.ts';
import { BUILT_IN, type Layer } from '../../../shared/layers.ts';
import { readMaskFile } from '../../../electron/engine/formats/maskFile.ts';
import { greyImage } from '../../../electron/engine/formats/maskImages.ts';
import { EMPTY, toPixels, union } from '../../../shared/masks/mask.ts';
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

async function read(image: Sharp | Buffer, values = '', layer: Layer | null = 'EX') {
  using folder = scratch({ file: Buffer.isBuffer(image) ? image : await image.toBuffer() });
  return await readMaskFile(folder.path('file'), layer, parseMaskValues(values, BUILT_IN));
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
  ['red on white', () => coloured([255, 0, 0], [255, 255, 255]).png()],
  ['red on blue', () => coloured([255, 0, 0], [0, 0, 255]).png()],
  ['a GIF', () => greyImage(pixels, size).gif()],
  ['a one-bit TIFF', () => greyImage(pixels, size).tiff({ compression: 'ccittfax4', bitdepth: 1 })],
])('a mask saved as %s is read exactly', async (_, make) => {
  expect(await read(make())).toEqual({ masks: { EX: mask }, ...size });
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

const first = rectangle(1, 1, 2, 2, size);
const second = rectangle(10, 5, 3, 1, size);

function classes(ground: number[], ...colours: number[][]) {
  const drawn = [first, second].map((each) => toPixels(each, size));
  const samples = [...pixels].flatMap((_, at) => colours.find((__, i) => drawn[i][at]) ?? ground);
  return sharp(Uint8Array.from(samples), { raw: { ...size, channels: ground.length as 1 | 3 } });
}

test('a mask of several classes is read by the layers that its values are given, and refused without them', async () => {
  const indices = await classes([0], [1], [2]).png().toBuffer();
  await expect(read(indices)).rejects.toThrow(/stands for: 1, 2\./);
  await expect(read(indices, '1=MA')).rejects.toThrow(/stands for: 2\./);
  const values = '1=MA, 2=hard exudates, 3=SE';
  expect((await read(indices, values, null))?.masks).toEqual({ MA: first, EX: second, SE: EMPTY });
  expect((await read(indices, values))?.masks).toEqual({ MA: first, EX: second });

  const colours = await classes([0, 0, 0], [128, 0, 0], [0, 128, 0]).png().toBuffer();
  await expect(read(colours)).rejects.toThrow(/#008000, #800000/);
  expect((await read(colours, '#800000=HE,#008000=none', null))?.masks).toEqual({ HE: first });
  expect(() => parseMaskValues('1=cup', BUILT_IN)).toThrow(/not a pair/);
});

test('black that is not the background, as the cup within a disc, needs its layer too', async () => {
  const disc = await classes([255], [128], [0]).png().toBuffer();
  await expect(read(disc, '128=OD,255=none', 'OD')).rejects.toThrow(/stands for: 0\./);
  expect((await read(disc, '0=OD,128=OD,255=none', 'OD'))?.masks).toEqual({ OD: union(first, second) });
});

test("a palette's classes go by their index", async () => {
  // Written by Pillow: the indices 0 0 0 0 1 2 3 3, with the colours of PASCAL VOC.
  const png = Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAgAAAABAgMAAACebgfQAAAADFBMVEUAAACAAAAAgACAgAA47ASAAAAAC0lEQVR4nGNgyAcAAHIAcKPd1B8AAAAASUVORK5CYII=',
    'base64',
  );
  await expect(read(png)).rejects.toThrow(/stands for: 1, 2, 3\./);
  expect((await read(png, '1=MA,2=HE,3=EX'))?.masks).toEqual({
    MA: Uint32Array.of(4, 5),
    HE: Uint32Array.of(5, 6),
    EX: Uint32Array.of(6, 8),
  });
});

test("any mask comes back from COCO's runs", () => {
  fc.assert(
    fc.property(anyMask, (any) => {
      expect(fromColumnRuns(columnRuns(any, GRID), GRID)).toEqual(any);
    }),
  );
});

test("COCO's polygons and compressed runs are read, and what is no outline is not taken for none", async () => {
  // As pycocotools encodes `mask`.
  const counts = 'P25?000000000000000_?L';
  expect(expandCounts(counts)).toEqual(columnRuns(mask, size));
  const content = {
    images: ['a', 'b', 'c', 'd'].map((name, id) => ({ id, file_name: name, ...size })),
    categories: ['Microaneurysm', 'hemorrhages', 'SE', 'drusen'].map((name, id) => ({ id, name })),
    annotations: [
      { image_id: 0, category_id: 0, segmentation: [[1, 1, 3, 1, 3, 3, 1, 3]] },
      { image_id: 0, category_id: 1, segmentation: { size: [20, 37], counts } },
      { image_id: 0, category_id: 3, segmentation: [[10, 5, 13, 5, 13, 6, 10, 6]] },
      { image_id: 1, category_id: 0, segmentation: [], bbox: [1, 1, 2, 2] },
      { image_id: 2, category_id: 0, segmentation: { size: [20, 37], counts: [5, 5] } },
    ],
  };
  using folder = scratch({
    'a.json': JSON.stringify(content),
    'scored.json': JSON.stringify({ ...content, annotations: [{ ...content.annotations[0], score: 0.9 }] }),
    'other.json': '{"images": 3}',
  });
  const causes = [/no outline/, /do not add up/, /not annotated/].map((cause) => ({
    problem: expect.stringMatching(cause) as unknown,
  }));
  expect(await readCoco(folder.path('a.json'), BUILT_IN)).toMatchObject({
    images: [{ masks: { MA: first, HE: mask, SE: EMPTY } }, ...causes],
    unknownCategories: [{ name: 'drusen' }],
  });
  expect(
    (await readCoco(folder.path('a.json'), BUILT_IN, parseMaskValues('Drusen=EX', BUILT_IN))).images[0],
  ).toMatchObject({
    masks: { EX: second },
  });
  await expect(readCoco(folder.path('scored.json'), BUILT_IN)).rejects.toThrow(/model's scores/);
  await expect(readCoco(folder.path('other.json'), BUILT_IN)).rejects.toThrow(/not a COCO data set/);
});
