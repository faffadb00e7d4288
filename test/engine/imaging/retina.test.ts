import fc from 'fast-check';
import sharp from 'sharp';
import { assert, expect, test } from 'vitest';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { cutSquare, findRetina, scaleCrop } from '../../../electron/engine/imaging/retina.ts';
import { fromCrop } from '../../../shared/geometry.ts';
import { sample, svg } from '../../support/pictures.ts';

async function photo(surround: string, retina: string, extra = '', scale = 1) {
  const shapes = `<rect width="900" height="600" fill="${surround}"/><circle cx="480" cy="300" r="350" fill="${retina}"/>${extra}`;
  return decodePhoto(
    await sharp(svg(900 * scale, 600 * scale, `<g transform="scale(${scale})">${shapes}</g>`))
      .png()
      .toBuffer(),
  );
}

test.each([
  ['a black surround', '#000', '#b5531c', ''],
  ['a grey surround', '#303030', '#b5531c', ''],
  ['a white surround with a label', '#fff', '#b5531c', '<rect x="30" y="30" width="70" height="40"/>'],
  ['under-exposure', '#000', '#120601', ''],
  ['a black haemorrhage at the edge', '#000', '#b5531c', '<ellipse cx="790" cy="300" rx="90" ry="40"/>'],
])('the retina is found despite %s', async (_, surround, colour, extra) => {
  const retina = await findRetina(await photo(surround, colour, extra));
  assert(retina);
  const { left, top, side } = retina.square;
  for (const error of [left - 130, top + 50, left + side - 830]) expect(Math.abs(error)).toBeLessThan(9);
});

test("no white surround gets in beside a camera's notch", async () => {
  const picture = await photo(
    '#fff',
    '#b5531c',
    '<rect x="780" y="120" width="50" height="50" fill="#b5531c"/>',
  );
  const retina = await findRetina(picture);
  assert(retina);
  const { pixels, inside } = await scaleCrop(cutSquare(picture, retina.square), retina, 512);
  expect(inside.filter((value, i) => value && pixels[i * 3 + 2] > 100)).toHaveLength(0);
  expect(inside.filter(Boolean).length).toBeGreaterThan(150_000);
});

test('a blank frame has none', async () => {
  expect(await findRetina(await photo('#000', '#020202'))).toBeNull();
});

test.each([0.6, 1, 3])('a spot in the crop maps back to its place in a photo at scale %d', async (scale) => {
  const picture = await photo('#000', '#b50000', '<circle cx="600" cy="200" r="10" fill="#b5ff00"/>', scale);
  const retina = await findRetina(picture);
  assert(retina);
  const { pixels } = await scaleCrop(cutSquare(picture, retina.square), retina, 1024);
  const green = pixels.filter((_, i) => i % 3 === 1);
  const mean = (of: (i: number) => number) =>
    green.reduce((s, v, i) => s + v * (of(i) + 0.5), 0) / green.reduce((s, v) => s + v, 0);
  const spot = fromCrop({ x: mean((i) => i % 1024), y: mean((i) => i >> 10) }, retina.square, 1024);
  expect(Math.hypot(spot.x - 600 * scale, spot.y - 200 * scale)).toBeLessThan(0.15);
});

test('black or white bands round a photo do not change its crop by a byte', async () => {
  const bytes = await sample(500).extract({ left: 0, top: 60, width: 500, height: 380 }).png().toBuffer();
  async function cropOf(bands: object) {
    const picture = await decodePhoto(await sharp(bytes).extend(bands).png().toBuffer());
    const retina = await findRetina(picture);
    assert(retina);
    const { pixels, inside } = await scaleCrop(cutSquare(picture, retina.square), retina, 512);
    // Clear of the edge, where scaling blends the band in.
    const middle = pixels
      .subarray(3 * 512 * 200, 3 * 512 * 300)
      .filter((_, i) => Math.abs((i % 1536) - 768) < 690);
    return [inside, middle].map((part) => Buffer.from(part).toString('base64'));
  }
  const plain = await cropOf({ top: 0 });
  const band = fc.nat(400);
  await fc.assert(
    fc.asyncProperty(
      fc.record({
        top: band,
        bottom: band,
        left: band,
        right: band,
        background: fc.constantFrom('#000', '#fff'),
      }),
      async (bands) => {
        expect((await cropOf(bands)).map((part, i) => part === plain[i])).toEqual([true, true]);
      },
    ),
    { numRuns: 10 },
  );
});
