import fc from 'fast-check';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { withoutMetadata } from '../../../electron/engine/formats/withoutMetadata.ts';
import { dicomFile } from '../../support/dicom.ts';
import { sample } from '../../support/pictures.ts';

const NAME = 'Zebedee';
const tagged = () =>
  sample(96)
    .withExif({ IFD0: { Artist: NAME }, IFD3: { GPSAreaInformation: NAME } })
    .withXmp(`<x:xmpmeta xmlns:x="adobe:ns:meta/">${NAME}</x:xmpmeta>`);

async function expectBare(file: Buffer, format: string) {
  expect(file.includes(NAME)).toBe(true);
  const before = await decodePhoto(file);
  const bare = await withoutMetadata(file, before);
  const after = await decodePhoto(bare.bytes);
  expect([bare.format, after.format, bare.bytes.includes(NAME)]).toEqual([format, format, false]);
  expect([after.width, after.height]).toEqual([before.width, before.height]);
  expect(Buffer.compare(after.pixels, before.pixels)).toBe(0);
  // So a photo keeps one hash however often it is passed on.
  expect((await withoutMetadata(bare.bytes, after)).bytes.equals(bare.bytes)).toBe(true);
}

test.each([
  ['JPEG', () => tagged().jpeg().toBuffer(), 'jpg'],
  ['JPEG with a colour profile', () => tagged().withIccProfile('p3').jpeg().toBuffer(), 'jpg'],
  [
    'JPEG that its tags turn',
    () => tagged().resize(96, 64).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
    'png',
  ],
  ['PNG', () => tagged().png().toBuffer(), 'png'],
  ['PNG with a palette', () => tagged().png({ palette: true }).toBuffer(), 'png'],
  ['WebP', () => tagged().webp().toBuffer(), 'webp'],
  ['lossless WebP', () => tagged().webp({ lossless: true }).toBuffer(), 'webp'],
  ['TIFF', () => tagged().tiff().toBuffer(), 'png'],
  ['DICOM', () => dicomFile(90, { PatientName: NAME }), 'png'],
])('%s loses its notes and keeps its pixels', async (_, make, format) => expectBare(await make(), format));

const note = fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.concat([Buffer.from(NAME), bytes]));
const positionsOf = (file: Buffer, found: (at: number) => boolean) => [...file.keys()].filter(found);
const insert = (file: Buffer, at: number, part: Buffer) =>
  Buffer.concat([file.subarray(0, at), part, file.subarray(at)]);

test("a note goes from a JPEG's header, from between its scans and from after its end", async () => {
  const jpeg = await sample(96).jpeg({ progressive: true }).toBuffer();
  const places = positionsOf(jpeg, (at) => jpeg[at] === 0xff && [0xda, 0xd9].includes(jpeg[at + 1]));
  const marker = fc.constantFrom(0xfe, 0xe1, 0xe2, 0xe9, 0xed, 0xef);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...places), marker, note, note, (at, kind, inside, after) => {
      const segment = Buffer.concat([Buffer.of(0xff, kind, 0, inside.length + 2), inside]);
      return expectBare(Buffer.concat([insert(jpeg, at, segment), after]), 'jpg');
    }),
    { numRuns: 40 },
  );
});

test("a note goes from a PNG's known and private chunks, and from after its end", async () => {
  const png = await sample(96).png().toBuffer();
  const places = [png.indexOf('IDAT') - 4, png.lastIndexOf('IEND') - 4];
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...places), fc.constantFrom('tEXt', 'prVt'), note, (at, type, text) => {
      const body = Buffer.from(`${type}Author\0${text.toString('hex')}${NAME}`);
      const chunk = Buffer.concat([number(body.length - 4), body, number(crc32(body))]);
      return expectBare(Buffer.concat([insert(png, at, chunk), text]), 'png');
    }),
    { numRuns: 20 },
  );
});
