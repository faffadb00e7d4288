import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { decodeRle } from '../../../electron/engine/formats/dicom/rle.ts';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { dicomFile } from '../../support/dicom.ts';
import { DATA, hasData } from '../../support/files.ts';

describe.runIf(hasData())('conformance samples', () => {
  const bytes = (name: string) => readFileSync(join(DATA, 'dicom', `${name}.dcm`));
  const error = (a: ArrayLike<number>, b: ArrayLike<number>) =>
    Array.from(a, (v, i) => Math.abs(v - b[i])).reduce((s, d) => s + d) / b.length;

  test.each([
    ['JPEG-Lossless_RGB', 0],
    ['JPEG-LS-Lossless', 0],
    ['Palette', 2],
    ['JPEG-Baseline_YBR422', 5],
    ['JPEG-Baseline_YBRFull', 5],
  ])(
    'the test card as %s matches its uncompressed form, and is refused when cut short',
    async (name, within) => {
      const file = bytes(`TestPattern_${name}`);
      const [found, reference] = await Promise.all([file, bytes('TestPattern_RGB')].map(decodePhoto));
      expect(error(found.pixels, reference.pixels)).toBeLessThanOrEqual(within);
      for (const share of [0.6, 0.999])
        await expect(
          decodePhoto(file.subarray(0, file.length * share)).then(() => 'decoded'),
        ).rejects.toThrow(/cut short/);
    },
  );

  test.each(['SC_ybr_full_422_uncompressed', 'SC_rgb_dcmtk_+eb+cr', 'SC_rgb_gdcm_KY', 'SC_rgb_rle_16bit'])(
    '%s has red, green and blue bars',
    async (name) => {
      const { pixels } = await decodePhoto(bytes(name));
      const bars = [5, 25, 45].flatMap((y) => [...pixels.subarray((y * 100 + 50) * 3, (y * 100 + 51) * 3)]);
      expect(error(bars, [255, 0, 0, 0, 255, 0, 0, 0, 255])).toBeLessThan(4);
    },
  );

  test('big-endian planes add up to what pydicom reads', async () => {
    const planar = await decodePhoto(bytes('ExplVR_BigEnd'));
    expect([0, 1, 2].map((c) => planar.pixels.reduce((sum, v, i) => sum + (i % 3 === c ? v : 0), 0))).toEqual(
      [1204602, 1190652, 75462],
    );
  });

  test("tags give the patient, eye and date, in the file's own character set", async () => {
    expect(await decodePhoto(bytes('sample-op'))).toMatchObject({
      width: 1536,
      capture: { patient: { identifier: '0819' }, eye: 'right' },
    });
    const { capture } = await decodePhoto(readFileSync(join(DATA, 'awkward/photos/IM000001')));
    expect(capture).toMatchObject({
      patient: { identifier: '007', name: 'Exämple^Test' },
      eye: 'right',
      date: '2026-03-04',
    });
  });
});

test('scans, documents and oversized pictures are turned away with the reason', async () => {
  await expect(
    decodePhoto(dicomFile(1, { SOPClassUID: '1.2.840.10008.5.1.4.1.1.77.1.5.4' })),
  ).rejects.toThrow(/Skipped.*OCT/);
  await expect(decodePhoto(dicomFile(1, { SOPClassUID: '1.2.840.10008.5.1.4.1.1.104.1' }))).rejects.toThrow(
    /Skipped.*PDF/,
  );
  await expect(decodePhoto(dicomFile(1, { Rows: 9000, Columns: 9000 }))).rejects.toThrow(/64 megapixels/);
  await expect(decodePhoto(dicomFile(1, { Rows: 9 }))).rejects.toThrow(/fewer pixels/);
});

test('twelve bits in sixteen are scaled to their own range, and Laterality stands in for Image Laterality', async () => {
  const photo = await decodePhoto(
    dicomFile(0, {
      BitsAllocated: 16,
      BitsStored: 12,
      PixelData: new Uint16Array(192).fill(4095).buffer,
      Laterality: 'L',
    }),
  );
  expect([new Set(photo.pixels), photo.capture.eye]).toEqual([new Set([255]), 'left']);
});

test('RLE gives back any mix of literal and repeated runs', () => {
  const run = fc.oneof(
    fc
      .array(fc.nat(255), { minLength: 1, maxLength: 128 })
      .map((values) => ({ values, code: [values.length - 1, ...values] })),
    fc
      .tuple(fc.nat(255), fc.integer({ min: 2, max: 128 }))
      .map(([value, n]) => ({ values: Array<number>(n).fill(value), code: [257 - n, value] })),
  );
  fc.assert(
    fc.property(fc.array(run, { minLength: 1 }), (runs) => {
      const header = Buffer.from(Uint32Array.of(1, 64, ...Array<number>(14).fill(0)).buffer);
      const values = runs.flatMap((each) => each.values);
      expect([
        ...decodeRle(
          Buffer.concat([header, Buffer.from(runs.flatMap(({ code }) => code))]),
          values.length,
          1,
          1,
        ),
      ]).toEqual(values);
    }),
  );
});
