import fc from 'fast-check';
import type { Sharp } from 'sharp';
import { describe, expect, test } from 'vitest';
import { decodeFirstPhoto, decodePhoto, toSharp } from '../../../electron/engine/formats/photo.ts';
import { sample } from '../../support/pictures.ts';

const clean = await decodePhoto(await sample(400).png().toBuffer());
const raw = (width: number, mirrored = false) => toSharp(clean).resize(width).flop(mirrored);
const refusal = (bytes: Buffer) => decodePhoto(bytes).then(() => 'decoded', String);
const pixelsOf = async (bytes: Buffer) => Buffer.from((await decodePhoto(bytes)).pixels);
const sameAsClean = async (bytes: Buffer) => (await pixelsOf(bytes)).equals(clean.pixels);

type Tag = [id: number, type: number, count: number, value: number];

function directory(tags: Tag[], next: number) {
  const bytes = Buffer.alloc(6 + 12 * tags.length);
  bytes.writeUInt16LE(tags.length);
  tags.forEach(([id, type, count, value], i) =>
    bytes.set(Buffer.from(Uint32Array.of(id + (type << 16), count, value).buffer), 2 + 12 * i),
  );
  bytes.writeUInt32LE(next, bytes.length - 4);
  return bytes;
}

const TIFF_START = Buffer.from('49492a0008000000', 'hex');

/** Uncompressed, with each page's directory before its pixels. */
async function tiff(pages: Sharp[], arrange = (tags: Tag[]) => tags) {
  let file = TIFF_START;
  for (const [i, page] of pages.entries()) {
    const { data, info } = await page.raw().toBuffer({ resolveWithObject: true });
    const tags = (at: number) =>
      arrange(
        Object.entries({
          256: info.width,
          257: info.height,
          258: 8,
          262: 2,
          273: at,
          277: 3,
          279: data.length,
        }).map(([id, value]) => [Number(id), 4, 1, value]),
      );
    const at = file.length + directory(tags(0), 0).length;
    file = Buffer.concat([file, directory(tags(at), i + 1 < pages.length ? at + data.length : 0), data]);
  }
  return file;
}

async function mpo(second: Sharp, type: number) {
  const [a, b] = await Promise.all([raw(400), second].map((image) => image.jpeg().toBuffer()));
  const segment = (offset: number) =>
    Buffer.concat([
      Buffer.from('\xff\xe2\x00\x40MPF\0', 'latin1'),
      TIFF_START,
      directory([[0xb002, 7, 32, 26]], 0),
      Buffer.from(Uint32Array.of(0x030000, a.length, 0, 0, type, b.length, offset, 0).buffer),
    ]);
  return Buffer.concat([a.subarray(0, 2), segment(a.length + segment(0).length - 10), a.subarray(2), b]);
}

describe('a file of several pictures', () => {
  test.each([
    ['on the third page', () => tiff([raw(400), raw(80), raw(400, true)])],
    ['at a smaller size', () => tiff([raw(800), raw(300, true)])],
    ['in an MPO file', () => mpo(raw(400, true), 0)],
    ['as a stereo pair', () => mpo(raw(400), 0x020002)],
  ])('is refused with a second photo %s, unless a project already holds it', async (_, make) => {
    const bytes = await make();
    expect(await refusal(bytes)).toMatch(/several pictures/);
    expect((await decodeFirstPhoto(bytes)).width).toBeGreaterThanOrEqual(400);
  });

  test('gives its photo, wherever its previews lie', async () => {
    for (const widths of [
      [400, 80],
      [80, 400],
      [300, 400, 80],
    ])
      expect(await sameAsClean(await tiff(widths.map((width) => raw(width)))), String(widths)).toBe(true);
    const gainMap = raw(400).greyscale().withXmp('<x xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/"/>');
    for (const bytes of [await mpo(raw(400).negate(), 0x010002), await mpo(gainMap, 0)])
      expect(await decodePhoto(bytes)).toMatchObject({ width: 400, displayable: true });
  });

  test('is refused when it ends before its second photo', async () => {
    const pages = await tiff([raw(400), raw(400, true)]);
    const frames = await mpo(raw(400, true), 0);
    expect(await refusal(pages.subarray(0, (await tiff([raw(400)])).length))).toMatch(/cut short/);
    expect(await refusal(frames.subarray(0, frames.lastIndexOf('ffd8ff', undefined, 'hex')))).toMatch(
      /cut short/,
    );
  });
});

test("a TIFF is read with its tags in any order and a camera's unended note, but never when cut", async () => {
  const note: Tag = [305, 2, 4, 0x21212121];
  const order = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 8 });
  await fc.assert(
    fc.asyncProperty(order, fc.integer({ min: 1, max: 400_000 }), async (places, lost) => {
      const bytes = await tiff([raw(400)], (tags) => places.map((i) => [...tags, note][i]));
      expect(await sameAsClean(bytes)).toBe(true);
      expect(await refusal(bytes.subarray(0, -lost))).toMatch(/cut short/);
    }),
    { numRuns: 10 },
  );
});

test('a JPEG is read with padding between its segments, but not when cut or with a segment overwritten', async () => {
  const whole = await raw(400).jpeg().toBuffer();
  for (const marker of ['ffc0', 'ffc4', 'ffda'])
    for (const padding of [Buffer.alloc(40), Buffer.from('\r\n')]) {
      const at = whole.indexOf(marker, 0, 'hex');
      const padded = Buffer.concat([whole.subarray(0, at), padding, whole.subarray(at)]);
      expect((await pixelsOf(padded)).equals(await pixelsOf(whole))).toBe(true);
      expect(await refusal(padded.subarray(0, padded.length * 0.6))).toMatch(/cut short/);
    }
  const table = whole.indexOf('ffc4', 0, 'hex');
  expect(await refusal(Buffer.from(whole).fill(1, table, table + 2))).toMatch(/damaged/);
});

describe('PPM', () => {
  const ppm = (header: string, samples: Uint8Array) => Buffer.concat([Buffer.from(header), samples]);
  const size = `${clean.width} ${clean.height}`;
  const plain = ppm(`P6\n# 1 2 3\n${size}\n255\n`, clean.pixels);

  test('is read at 8 and 12 bits, and in grey', async () => {
    const deep = Buffer.from(
      Uint16Array.from(clean.pixels, (v) => Math.ceil((v * 4095) / 255)).buffer,
    ).swap16();
    expect([await sameAsClean(plain), await sameAsClean(ppm(`P6 ${size} 4095\n`, deep))]).toEqual([
      true,
      true,
    ]);
    expect([...(await pixelsOf(ppm('P5 2 1 15\n', Uint8Array.of(10, 15))))]).toEqual([
      170, 170, 170, 255, 255, 255,
    ]);
  });

  test('is refused when short, long, doubled or oversized', async () => {
    expect(await refusal(plain.subarray(0, -1))).toMatch(/fewer pixels/);
    expect(await refusal(Buffer.concat([plain, Buffer.of(0)]))).toMatch(/more pixels/);
    expect(await refusal(Buffer.concat([plain, plain]))).toMatch(/several pictures/);
    expect(await refusal(Buffer.from('P6 9000 9000 255\n'))).toMatch(/64 megapixels/);
  });
});

describe('JPEG 2000', () => {
  // Written by OpenJPEG 2.5.4: 4 × 4 pixels, orange on the left and blue on the right.
  const jp2 = Buffer.from(
    'AAAADGpQICANCocKAAAAFGZ0eXBqcDIgAAAAAGpwMiAAAAAtanAyaAAAABZpaGRyAAAABAAAAAQAAwcHAAAAAAAPY29scgEAAAAAABAAAAC2anAyY/9P/1EALwAAAAAABAAAAAQAAAAAAAAAAAAAAAQAAAAEAAAAAAAAAAAAAwcBAQcBAQcBAf9SAAwAAAABAQAEBAAB/1wABEBA/2QAJQABQ3JlYXRlZCBieSBPcGVuSlBFRyB2ZXJzaW9uIDIuNS40/5AACgAAAAAAPgAB/5PPtCwcRtqHwc4AE9P/f9+AeBzy6hCp0iGGAMCCo3ymEc+0NBP/SNfoyIQYQwAAiwj/2Q==',
    'base64',
  );
  const deepStream = Buffer.from(
    '/0//UQAvAAAAAAAEAAAABAAAAAAAAAAAAAAABAAAAAQAAAAAAAAAAAADDwEBDwEBDwEB/1IADAAAAAEBAAQEAAH/XAAEQID/ZAAlAAFDcmVhdGVkIGJ5IE9wZW5KUEVHIHZlcnNpb24gMi41LjT/kAAKAAAAAABoAAH/k8/8MFQcRtqH0ORFAFQdtqTvCQiRBhgeVL/f+JDoHPLqEKnSIYYAwIKjfKYR9ymhgV1RJ6YwU1o5x/jP/DBwE/9I1+jIhBhDAACLCRGsP2g90nZK+Ut3wKbZoP/Z',
    'base64',
  );
  const row = [255, 128, 10, 255, 128, 10, 0, 20, 200, 0, 20, 200];

  test.each([
    ['an 8-bit file', jp2],
    ['a bare 16-bit codestream', deepStream],
  ])('%s is read, and refused when cut, whatever pads it', async (_, bytes) => {
    expect([...(await pixelsOf(bytes))]).toEqual([...row, ...row, ...row, ...row]);
    for (const padding of ['', '00'.repeat(12), 'ffd9'])
      expect(await refusal(Buffer.concat([bytes.subarray(0, -12), Buffer.from(padding, 'hex')]))).toMatch(
        /cut short/,
      );
  });

  test('colours that would be misread, and sizes over the limit, are refused', async () => {
    const ycc = Buffer.from(jp2);
    ycc.writeUInt32BE(18, ycc.indexOf('colr') + 7);
    expect(await refusal(ycc)).toMatch(/only in plain RGB or grey/);
    expect(await refusal(Buffer.from(deepStream).fill(1, 8, 16))).toMatch(/64 megapixels/);
  });
});

test.each([
  ['d0cf11e0a1b11ae1', /\.xls workbook.*save it as \.xlsx or CSV/],
  [Buffer.from('\0\0\0\x18ftypheic').toString('hex'), /HEIC.*Export it as JPEG/],
])('a file that cannot be read is named, with what to do (%#)', async (start, advice) => {
  expect(await refusal(Buffer.concat([Buffer.from(start, 'hex'), Buffer.alloc(600)]))).toMatch(advice);
});
