import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import sharp from 'sharp';
import { afterAll, describe, expect, test } from 'vitest';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { allPhotos } from '../../../electron/engine/project/photos.ts';
import { readsOf } from '../../../electron/engine/project/reads.ts';
import { IDRID_LAYERS } from '../../../shared/layers.ts';
import { EMPTY } from '../../../shared/masks/mask.ts';
import { readCsv } from '../../support/cli.ts';
import { scratch } from '../../support/files.ts';
import { sample } from '../../support/pictures.ts';
import { dot, dotFile, filesUnder, photo, projectAt } from '../../support/projects.ts';

const worker = new WorkerProcess();
afterAll(() => worker.close());

const A = 'set/A. Segmentation';
const B = 'set/B. Disease Grading';
const TRAIN = 'a. Training Set';
const TEST = 'b. Testing Set';
const MASKS = `${A}/2. All Segmentation Groundtruths/${TRAIN}`;
const GRADES = 'Image name,Retinopathy grade,Risk of macular edema \n';
const FOVEA =
  'C. Localization/2. Groundtruths/2. Fovea Center Location/IDRiD_Fovea_Center_Testing Set_Markups.csv';

async function smallIdrid() {
  const folder = scratch({
    [`${A}/LICENSE.txt`]: 'terms',
    [`${A}/1. Original Images/${TRAIN}/IDRiD_01.png`]: await photo(1),
    [`${MASKS}/1. Microaneurysms/IDRiD_01_MA.tif`]: await dotFile(1),
    [`${MASKS}/3. Hard Exudates/IDRiD_01_EX.tif`]: await dotFile(3),
    [`${MASKS}/5. Optic Disc/IDRiD_01_OD.tif`]: await dotFile(5),
    [`${B}/1. Original Images/${TRAIN}/IDRiD_001.png`]: await photo(2),
    [`${B}/1. Original Images/${TEST}/IDRiD_001.png`]: await photo(3),
    [`${B}/2. Groundtruths/a. IDRiD_Disease Grading_Training Labels.csv`]: `${GRADES}IDRiD_001,3,2\n`,
    [`${B}/2. Groundtruths/b. IDRiD_Disease Grading_Testing Labels.csv`]: `${GRADES}IDRiD_001,0,0\n`,
    [`set/${FOVEA}`]: 'Image No,X- Coordinate,Y - Coordinate\nIDRiD_001,30,20\n',
  });
  for (const name of ['2. Haemorrhages', '4. Soft Exudates']) mkdirSync(folder.path(MASKS, name));
  return folder;
}

describe('IDRiD', () => {
  test('its three parts come in with their splits, add nothing the second time, and go out as they came', async () => {
    using folder = await smallIdrid();
    using project = projectAt(folder.path('p'), worker);
    expect(await project.import(folder.path('set'))).toMatchObject({
      added: 3,
      layers: 5,
      labels: 3,
      refused: [],
    });
    expect(project.truths()).toEqual([{ MA: 1, HE: 'none', EX: 3, SE: 'none', OD: 5 }, {}, {}]);
    expect(
      allPhotos(project.db).map(({ id, split }) => [split, readsOf(project.db, id).at(0)?.verdict]),
    ).toEqual([
      ['train', undefined],
      ['train', 3],
      ['test', 0],
    ]);
    expect(await project.import(folder.path('set'))).toMatchObject({ added: 0, layers: 0, labels: 0 });

    await project.export({ format: 'idrid', out: folder.path('out'), keepMetadata: true });
    const published = filesUnder(folder.path('set')).filter((name) => !name.endsWith('.txt'));
    expect(filesUnder(folder.path('out'))).toEqual([...published, 'idrid-left-out.csv', 'idrid-names.csv']);
    for (const name of published.filter((each) => !each.endsWith('.tif')))
      expect(readFileSync(folder.path('out', name))).toEqual(readFileSync(folder.path('set', name)));
    await expect(project.export({ format: 'idrid', out: folder.path('out') })).rejects.toThrow(
      /already exists/,
    );
  });

  test('a folder that was not copied, and a mask that is damaged, are not "no lesion"', async () => {
    using folder = await smallIdrid();
    using project = projectAt(folder.path('p'), worker);
    await project.import(folder.path(A, '1. Original Images'));
    expect(project.truths()).toEqual([{}]);
    rmSync(folder.path(MASKS, '4. Soft Exudates'), { recursive: true });
    folder.write(`${MASKS}/2. Haemorrhages/IDRiD_01_HE.tif`, 'damaged');
    expect((await project.import(folder.path(A))).refused).toHaveLength(1);
    expect(project.truths()).toEqual([{ MA: 1, EX: 3, OD: 5 }]);
  });
});

test('DRIVE: the first observer is the truth, and the field-of-view masks are passed over', async () => {
  const gif = async (x: number) =>
    sharp(await dotFile(x))
      .gif()
      .toBuffer();
  using folder = scratch({
    'test/images/01_test.tif': await photo(1),
    'test/1st_manual/01_manual1.gif': await gif(1),
    'test/2nd_manual/01_manual2.gif': await gif(2),
    'test/mask/01_test_mask.gif': await gif(9),
    'training/images/21_training.tif': await photo(2),
    'training/1st_manual/21_manual1.gif': await gif(3),
  });
  using project = projectAt(folder.path('p'), worker);
  expect(await project.import(folder.path())).toMatchObject({ added: 2, layers: 3, refused: [] });
  expect(project.truths()).toEqual([{ VS: 1 }, { VS: 3 }]);
  expect(allPhotos(project.db).map(({ split }) => split)).toEqual(['test', 'train']);
});

test("masks in a layer's folder, as in DDR, and masks of several classes", async () => {
  const ddr = 'lesion_segmentation/valid';
  using folder = scratch({
    [`${ddr}/image/007.png`]: await photo(1),
    [`${ddr}/segmentation label/EX/007.tif`]: await dotFile(1),
    'own/images/a.png': await photo(2),
    'own/masks/a.png': await dotFile(2),
    'own/mask-values.txt': '255=HE\r\n128=SE\r\n',
    'unmapped/b.png': await photo(3),
    'unmapped/b_mask.png': await dotFile(3),
    'visits/OD/c.png': await photo(4),
  });
  using project = projectAt(folder.path('p'), worker);
  expect((await project.import(folder.path())).refused).toEqual([
    { name: 'unmapped/b_mask.png', reason: expect.stringContaining('255=MA') as unknown },
  ]);
  expect(project.truths()).toEqual([{ EX: 1 }, { HE: 2, SE: 'none' }, {}, {}]);
  expect(allPhotos(project.db)[0].split).toBe('validation');
});

test('masks and rows find their own photo, or are refused by name', async () => {
  using folder = scratch({
    'photos/a/1.png': await photo(1),
    'photos/b/1.png': await photo(2),
    'photos/c/1.png': 'damaged',
    'photos/x.png': await photo(3),
    'photos/x_OD.png': await sample(100).png().toBuffer(),
    'masks/a/1_MA.png': await dotFile(1),
    'masks/b/1_ma.png': await dotFile(2),
    'masks/c/1_HE.png': await dotFile(3),
    'masks/1_EX.png': await dotFile(4),
    'masks/x_SE.png': await dotFile(5, { width: 32, height: 24 }),
    'masks/y_OD.png': await dotFile(6),
    'out/masks/x_HE.png': await dotFile(7),
    'out/.redfree-done/receipt': '',
    'labels.csv': 'file,dr_grade\nb/1.png,4\n1,2\nx,1\nX.PNG,2\nnobody,0\n',
  });
  using project = projectAt(folder.path('p'), worker);
  const { refused } = await project.import(folder.path());
  expect(Object.fromEntries(refused.map(({ name, reason }) => [name, reason]))).toEqual({
    'photos/c/1.png': expect.stringContaining('not a picture') as unknown,
    'masks/c/1_HE.png': 'The photo 1 could not be imported.',
    'masks/1_EX.png': '3 photos are named 1, and nothing says which is meant.',
    'masks/x_SE.png': 'The mask is 32 × 24, but photos/x.png is 64 × 48.',
    'masks/y_OD.png': 'No photo is named y.',
    'out/masks/x_HE.png': "Redfree's models made this mask, so it is not ground truth.",
    'labels.csv, line 3': '3 photos are named 1, and nothing says which is meant.',
    'labels.csv, line 4': 'Line 5 of labels.csv says otherwise about the same photo.',
    'labels.csv, line 5': 'Line 4 of labels.csv says otherwise about the same photo.',
    'labels.csv, line 6': 'No photo is named nobody.',
  });
  expect(project.truths()).toEqual([{ MA: 1 }, { MA: 2 }, {}, {}]);
  expect(allPhotos(project.db).map(({ id }) => readsOf(project.db, id).at(0)?.verdict)).toEqual([
    undefined,
    4,
    undefined,
    undefined,
  ]);
});

describe('work that is not finished', () => {
  const done = { MA: 1, HE: 'none', EX: 'none', SE: 'none', OD: 'none' };

  async function unfinished() {
    const folder = scratch({
      'in/a/eye.png': await photo(1),
      'in/b/eye.png': await photo(2),
      'in/c.png': await photo(3),
    });
    const project = projectAt(folder.path('p'), worker);
    await project.import(folder.path('in'));
    for (const layer of IDRID_LAYERS) project.draw(1, 'A', layer, layer === 'MA' ? dot(1) : EMPTY);
    project.draw(2, 'A', 'MA', dot(2));
    project.draw(2, 'A', 'HE', EMPTY);
    project.draw(2, 'A', 'EX', dot(3), false);
    project.draw(2, 'A', 'SE', dot(4));
    project.draw(2, 'B', 'SE', dot(5));
    return {
      ...project,
      folder,
      [Symbol.dispose]: () => [project, folder].forEach((each) => each[Symbol.dispose]()),
    };
  }

  test.each([false, true])('never comes back as "no lesion" (partial: %s)', async (partial) => {
    using project = await unfinished();
    const out = project.folder.path('out');
    await project.export({ format: 'idrid', out, partial });
    const differs = 'it differs from other work on the photo or from a later import';
    expect(readCsv(`${out}/idrid-left-out.csv`).map((row) => Object.values(row).join('|'))).toEqual([
      ...(partial ? [] : ['b/eye.png|MA HE|approved, but the photo is not fully approved|A']),
      'b/eye.png|EX|not approved|A',
      `b/eye.png|SE|${differs}|A`,
      `b/eye.png|SE|${differs}|B`,
      'b/eye.png|OD|not annotated|',
      'c.png|MA HE EX SE OD|not annotated|',
    ]);
    using again = projectAt(project.folder.path('again'), worker);
    expect((await again.import(out)).refused).toEqual([]);
    expect(again.truths()).toEqual(partial ? [done, { MA: 2, HE: 'none' }] : [done]);
  });

  test('is listed in COCO only under the classes that it has', async () => {
    using project = await unfinished();
    await project.export({ format: 'coco', out: project.folder.path('out'), partial: true });
    const coco = (name: string): unknown =>
      JSON.parse(readFileSync(project.folder.path('out', name), 'utf8'));
    const first = { file_name: 'images/a_eye.png' };
    const second = { file_name: 'images/b_eye.png' };
    expect(coco('instances.json')).toMatchObject({
      images: [first],
      annotations: [
        {
          category_id: 1,
          bbox: [1, 0, 1, 1],
          area: 1,
          segmentation: { size: [48, 64], counts: [48, 1, 3023] },
        },
      ],
    });
    expect(coco('instances_HE.json')).toMatchObject({ images: [first, second], annotations: [] });
    expect(coco('instances_EX.json')).toMatchObject({ images: [first] });
  });

  test.each([false, true])('comes back from COCO as it went out (partial: %s)', async (partial) => {
    using project = await unfinished();
    await project.export({ format: 'coco', out: project.folder.path('out'), partial });
    using again = projectAt(project.folder.path('again'), worker);
    expect((await again.import(project.folder.path('out'))).refused).toEqual([]);
    expect(again.truths()).toEqual(partial ? [done, { MA: 2, HE: 'none' }] : [done]);
  });

  test('gets no overlay, and a lost photo leaves no half-written export', async () => {
    using project = await unfinished();
    const { folder } = project;
    await project.export({ format: 'overlays', out: folder.path('out') });
    expect(filesUnder(folder.path('out/overlays'))).toEqual(['a_eye.png']);
    const pixels = await sharp(folder.path('out/overlays/a_eye.png')).raw().toBuffer();
    expect([...pixels.subarray(0, 6)]).toEqual([180, 1, 20, 81, 126, 149]);

    rmSync(folder.path('p/photos'), { recursive: true });
    await expect(project.export({ format: 'idrid', out: folder.path('cut') })).rejects.toThrow(
      /could not be exported.*is missing/,
    );
    expect(filesUnder(folder.path('cut'))).toEqual([]);
  });
});

test('a mask imported again under a corrected mapping no longer counts as its old layer', async () => {
  const classes = new Uint8Array(64 * 48).fill(1, 5, 6).fill(2, 9, 10);
  using folder = scratch({
    'in/a.png': await photo(1),
    'in/masks/a.png': await sharp(classes, { raw: { width: 64, height: 48, channels: 1 } })
      .png()
      .toBuffer(),
  });
  using project = projectAt(folder.path('p'), worker);
  for (const first of ['MA', 'SE', 'MA']) {
    folder.write('in/mask-values.txt', `1=${first}\n2=HE\n`);
    expect((await project.import(folder.path('in'))).refused).toEqual([]);
    expect(project.truths()).toEqual([{ [first]: 5, HE: 9 }]);
  }
});
