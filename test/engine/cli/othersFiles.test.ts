import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { greyImage } from '../../../electron/engine/formats/maskImages.ts';
import { isModelOutput } from '../../../electron/engine/formats/results.ts';
import { readCsv, redfree, redfreeJson } from '../../support/cli.ts';
import { scratch } from '../../support/files.ts';
import { blank, flat } from '../../support/pictures.ts';

const mask = (compressionLevel?: number) =>
  greyImage(new Uint8Array(40_000), { width: 200, height: 200 }).png({ compressionLevel }).toBuffer();
const TABLE = 'file,dr_grade\nQuimby.png,2\n';

test("analyze stops before it replaces a study's own table or masks, and keeps photos' names out of the log", async () => {
  using folder = scratch({
    'images/Quimby.png': await blank(0),
    'masks/Quimby_EX.png': await mask(),
    'results.csv': TABLE,
  });
  const { status, stdout, stderr } = await redfree([
    'analyze',
    folder.path('images'),
    '--out',
    folder.path(),
    '--masks',
    '--json',
  ]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    inTheWay: [folder.path('results.csv'), folder.path('masks/Quimby_EX.png')],
  });
  expect(stderr).toContain(folder.path('results.csv'));
  expect(stderr).not.toContain('Quimby');
  expect(readdirSync(folder.path())).toEqual(['images', 'masks', 'results.csv']);
  expect(readFileSync(folder.path('results.csv'), 'utf8')).toBe(TABLE);
});

test("in a folder of version 0.1.0, analyze replaces its own files and leaves a person's", async () => {
  const columns =
    'file,status,reason,patient,eye,dr_grade,edema_risk,referable_probability,referable,referral_reason,ma_count,' +
    'he_count,ex_count,se_count,disc_x,disc_y,fovea_x,fovea_y,glaucoma,amd,myopia,model,grade_0_probability,' +
    'grade_1_probability,grade_2_probability,grade_3_probability,grade_4_probability,attention,quality,eye_source';
  const receipt = { hash: 'of an earlier photo', model: 'm', result: { findings: { status: 'graded' } } };
  using folder = scratch({
    'in/a/1.png': await blank(0),
    'out/results.csv': `${columns}\n`,
    [`out/.redfree-done/${hash('sha256', 'a/1')}.json`]: JSON.stringify(receipt),
    'out/masks/a/1_MA.png': await mask(4),
    'out/masks/a/1_EX.png': await mask(),
  });
  const args = ['analyze', folder.path('in'), '--out', folder.path('out')];
  expect(isModelOutput(folder.path('out/masks/a/1_MA.png'))).toBe(true);
  await redfreeJson(...args);
  expect(readCsv(folder.path('out/results.csv'))).toMatchObject([{ file: 'a/1.png', status: 'not_retina' }]);
  expect(readdirSync(folder.path('out/masks/a'))).toEqual(['1_EX.png']);
  expect(isModelOutput(folder.path('out/masks/a/1_EX.png'))).toBe(false);

  // A table that someone has added to is theirs.
  folder.write('out/results.csv', `${readFileSync(folder.path('out/results.csv'), 'utf8')}b.png,graded\n`);
  expect(await redfree(args)).toMatchObject({ status: 1 });
  expect(readFileSync(folder.path('out/results.csv'), 'utf8')).toMatch(/b\.png,graded\n$/);
});

test('filter replaces its own earlier view, and never the original', async () => {
  const photo = await flat('#c63').png().toBuffer();
  using folder = scratch({ 'x.png': photo });
  const original = folder.path('x.png');
  const view = folder.path('views/x.png');
  const { status, stderr } = await redfree(['filter', 'red-free', original, original]);
  expect([status, stderr.includes(original), readFileSync(original).equals(photo)]).toEqual([1, true, true]);
  await redfreeJson('filter', 'red-free', original, view);
  const first = readFileSync(view);
  await redfreeJson('filter', 'red-free', folder.write('y.png', await blank(1)), view);
  expect(readFileSync(view).equals(first)).toBe(false);
});
