import { truncateSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { decodePhoto, readPhotoFile, toSharp } from '../../../electron/engine/formats/photo.ts';
import { scratch } from '../../support/files.ts';
import { flat, sample } from '../../support/pictures.ts';

// An odd width, because BMP pads its rows.
const clean = await decodePhoto(
  await sample().extract({ left: 60, top: 200, width: 301, height: 200 }).png().toBuffer(),
);

function bmp(bytesPerPixel: 3 | 4, topDown: boolean) {
  const { width, height, pixels } = clean;
  const stride = Math.ceil((width * bytesPerPixel) / 4) * 4;
  const file = Buffer.alloc(54 + stride * height);
  file.write('BM');
  const header = {
    2: file.length,
    10: 54,
    14: 40,
    18: width,
    22: topDown ? -height : height,
    26: 1 + ((bytesPerPixel * 8) << 16),
  };
  for (const [at, value] of Object.entries(header)) file.writeInt32LE(value, Number(at));
  for (let i = 0; i < width * height; i++) {
    const row = topDown ? Math.floor(i / width) : height - 1 - Math.floor(i / width);
    file.set(pixels.subarray(i * 3, i * 3 + 3).toReversed(), 54 + row * stride + (i % width) * bytesPerPixel);
  }
  return Promise.resolve(file);
}

const lossless = {
  WebP: () => toSharp(clean).webp({ lossless: true }).toBuffer(),
  TIFF: () => toSharp(clean).tiff({ compression: 'lzw' }).toBuffer(),
  '16-bit TIFF': () => toSharp(clean).toColourspace('rgb16').tiff({ compression: 'deflate' }).toBuffer(),
  '16-bit PNG': () => toSharp(clean).toColourspace('rgb16').png().toBuffer(),
  'PNG with alpha': () => toSharp(clean).ensureAlpha().png().toBuffer(),
  BMP: () => bmp(3, false),
  'top-down 32-bit BMP': () => bmp(4, true),
};

describe.each(Object.entries(lossless))('%s', (_, make) => {
  test('gives the same pixels as a plain PNG', async () => {
    const photo = await decodePhoto(await make());
    expect([photo.width, photo.height]).toEqual([301, 200]);
    expect(Buffer.compare(photo.pixels, clean.pixels)).toBe(0);
  });

  test('is refused when cut short', async () => {
    const bytes = await make();
    await expect(decodePhoto(bytes.subarray(0, bytes.length * 0.6))).rejects.toThrow(/cut short/);
  });
});

test.each([
  [2, 0, true],
  [3, 180, false],
  [4, 180, true],
  [6, 270, false],
  [8, 90, false],
])('EXIF orientation %i comes out upright', async (orientation, turn, mirror) => {
  const stored = await toSharp(clean).rotate(turn).flop(mirror).png().toBuffer();
  const photo = await decodePhoto(
    await sharp(stored).withMetadata({ orientation }).jpeg({ quality: 98 }).toBuffer(),
  );
  expect(photo).toMatchObject({ width: 301, height: 200, displayable: false });
  expect(
    photo.pixels.reduce((sum, v, i) => sum + Math.abs(v - clean.pixels[i]), 0) / photo.pixels.length,
  ).toBeLessThan(2);
});

test.each([false, true])(
  'a JPEG that stops early is refused, whatever pads it (progressive: %s)',
  async (progressive) => {
    const whole = await toSharp(clean).jpeg({ progressive }).toBuffer();
    const part = whole.subarray(0, whole.length * 0.6);
    for (const padding of [
      Buffer.alloc(0),
      Buffer.alloc(whole.length - part.length),
      Buffer.from([0xff, 0xd9]),
    ]) {
      await expect(decodePhoto(Buffer.concat([part, padding]))).rejects.toThrow(/cut short/);
    }
  },
);

test("a JPEG with a camera's data after its end is read", async () => {
  const bytes = Buffer.concat([await toSharp(clean).jpeg().toBuffer(), Buffer.from('trailer'.repeat(99))]);
  expect(await decodePhoto(bytes)).toMatchObject({ format: 'jpg', width: 301, displayable: true });
});

test.each([
  ['grey', () => toSharp(clean).toColourspace('b-w').png()],
  ['grey with alpha', () => toSharp(clean).ensureAlpha().toColourspace('b-w').png()],
  ['palette', () => toSharp(clean).png({ palette: true })],
  ['CMYK', () => toSharp(clean).toColourspace('cmyk').jpeg()],
])('%s becomes three channels', async (_, make) => {
  expect((await decodePhoto(await make().toBuffer())).pixels).toHaveLength(301 * 200 * 3);
});

test('a file of two photos is refused, since one eye would go unseen', async () => {
  const pages = await Promise.all(['red', 'blue'].map((colour) => flat(colour).png().toBuffer()));
  const bytes = await sharp(pages, { join: { animated: true } })
    .tiff()
    .toBuffer();
  await expect(decodePhoto(bytes)).rejects.toThrow(/several pictures/);
});

test('other kinds of file are named', async () => {
  await expect(decodePhoto(Buffer.from('%PDF-1.7\n'))).rejects.toThrow(/a PDF file/);
  await expect(decodePhoto(Buffer.from('patient list'))).rejects.toThrow(/not a picture/);
});

test('the limits are applied from the header and the size alone', async () => {
  const jpeg = await flat('red').jpeg().toBuffer();
  const frame = jpeg.indexOf(Buffer.from([0xff, 0xc0]));
  for (const at of [5, 7]) jpeg.writeUInt16BE(8001, frame + at);
  const bitmap = await bmp(3, false);
  for (const at of [18, 22]) bitmap.writeInt32LE(8001, at);
  for (const bytes of [jpeg, bitmap])
    await expect(decodePhoto(bytes)).rejects.toThrow(/8001 × 8001.*64 megapixels/);

  using folder = scratch({ 'huge.jpg': '', 'empty.jpg': '' });
  truncateSync(folder.path('huge.jpg'), 500e6 + 1);
  await expect(readPhotoFile(folder.path('huge.jpg'))).rejects.toThrow(/500 MB/);
  await expect(readPhotoFile(folder.path('empty.jpg'))).rejects.toThrow(/empty/);
});
