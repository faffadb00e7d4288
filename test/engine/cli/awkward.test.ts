import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LESIONS } from '../../../shared/layers.ts';
import { readCsv, redfreeJson } from '../../support/cli.ts';
import { DATA, hasData, scratch } from '../../support/files.ts';

describe.runIf(hasData())('one real photo, as people bring it', () => {
  const out = scratch();
  const rows = new Map<string, Record<string, string>>();
  const row = (file: string) => rows.get(file) ?? expect.fail(`no row for ${file}`);
  const mask = (stem: string, layer: string) =>
    sharp(out.path(`masks/${stem}_${layer}.png`))
      .extractChannel(0)
      .raw()
      .toBuffer();

  beforeAll(async () => {
    await redfreeJson('analyze', join(DATA, 'awkward', 'photos'), '--out', out.path(), '--masks');
    for (const found of readCsv(out.path('results.csv'))) rows.set(found.file.replace(/^'/, ''), found);
  });
  afterAll(out[Symbol.dispose]);

  test('the clean copy is graded and referred', () => {
    expect(row('reference.jpg')).toMatchObject({ status: 'graded', referable: 'yes' });
    expect(Number(row('reference.jpg').ex_count)).toBeGreaterThan(20);
  });

  test.each([
    'exif-rotated.jpg',
    'sixteen-bit.tif',
    'with-alpha.png',
    'camera.bmp',
    '诊所 2/Müller 01.JPEG',
    '=1+1.jpg',
    'IM000001',
  ])('%s gives the same result', async (file) => {
    const found = row(file);
    const clean = row('reference.jpg');
    expect(found).toMatchObject({ status: 'graded', dr_grade: clean.dr_grade, referable: 'yes' });
    // Some of the copies were compressed again, so their pixels differ a little.
    for (const column of ['disc_x', 'disc_y', 'fovea_x', 'fovea_y'])
      expect(Math.abs(Number(found[column]) - Number(clean[column]))).toBeLessThan(8);
    const [a, b] = await Promise.all([mask(file.replace(/\.\w+$/, ''), 'EX'), mask('reference', 'EX')]);
    const count = (pixels: Uint8Array) => pixels.filter(Boolean).length;
    expect((2 * count(a.map((v, i) => v & b[i]))) / (count(a) + count(b))).toBeGreaterThan(0.85);
  });

  test.each(['dim.jpg', 'red-free.png', 'white-surround.jpg'])('%s is referred', (file) => {
    expect(row(file).referable).toBe('yes');
    expect(row(file).dr_grade).not.toBe('0');
  });

  test('the DICOM copy names its patient and eye', () => {
    expect(row('IM000001')).toMatchObject({ patient: '007', eye: 'right' });
  });

  test('nothing is marked on a white surround or its text', async () => {
    const blue = await sharp(join(DATA, 'awkward/photos/white-surround.jpg'))
      .extractChannel('blue')
      .raw()
      .toBuffer();
    for (const layer of LESIONS)
      expect((await mask('white-surround', layer)).some((v, i) => v && (blue[i] > 200 || i % 804 < 45))).toBe(
        false,
      );
  });

  test('the rest get no grade, and the cause', () => {
    expect(row('cut-short.jpg').reason).toMatch(/cut short/);
    expect(row('empty.jpg').reason).toMatch(/empty/);
    const statuses = ['cut-short.jpg', 'empty.jpg', 'lens-cap.png', 'form.jpg'].map(
      (file) => row(file).status,
    );
    expect(statuses).toEqual(['unreadable', 'unreadable', 'not_retina', 'not_retina']);
    expect(rows.has('._reference.jpg')).toBe(false);
  });
});
