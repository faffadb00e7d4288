// An annotation study, through the API and the files that it exchanges.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { makeConsensus } from '../../../electron/engine/jobs/makeConsensus.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { commentsOf, photosAssignedTo } from '../../../electron/engine/project/assignments.ts';
import { layerHeads } from '../../../electron/engine/project/layers.ts';
import { ownLayersOf, removeOwnLayer } from '../../../electron/engine/project/ownLayers.ts';
import { allPhotos } from '../../../electron/engine/project/photos.ts';
import { openProject } from '../../../electron/engine/project/project.ts';
import { designOf } from '../../../electron/engine/project/studyDesign.ts';
import { encoded } from '../../../shared/masks/coding.ts';
import { readCsv, redfree, redfreeJson } from '../../support/cli.ts';
import { bothEyes } from '../../support/clinic.ts';
import { until } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { sample } from '../../support/pictures.ts';
import { dot, dotFile, filesUnder, photo, projectAt } from '../../support/projects.ts';
import { team, type Page } from '../../support/team.ts';

const worker = new WorkerProcess();
afterAll(() => worker.close());

const DRUSEN = { name: 'Drusen', colour: '#9cff57', key: '7', kind: 'lesion' } as const;
const MINE = { filter: 'assigned', sort: 'name', search: '', limit: 100 } as const;

function draw(
  { api }: Page,
  author: string,
  photoId: number,
  layer: string,
  x: number,
  role: 'annotator' | 'consensus' = 'annotator',
) {
  const revision = {
    ...encoded({ mask: dot(x), touched: dot(x) }),
    threshold: null,
    approved: true,
    basis: [],
    action: 'Brush',
    uid: randomUUID(),
  };
  return api.annotation.save.mutate({
    photoId,
    author,
    role,
    layers: [{ layer, origin: 'blank', base: 0, revisions: [revision] }],
  });
}

test('a blind annotator is sent nothing of the model’s or of anyone else’s', async () => {
  using day = await team({ 'in/eye.jpg': await sample(600).jpeg().toBuffer() });
  const { Ada, Arb, Ann } = day.as;
  const open = day.workstation.projectFor(Ada.headers['x-project']);
  (Object.getPrototypeOf(open) as typeof open).analyse.call(open);
  await day.idle();
  const entryFor = async ({ api }: Page) => (await api.project.entries.query([1]))[0];
  const predictionId = (await entryFor(Ann)).prediction?.id ?? 0;
  const mapFor = async ({ headers }: Page) =>
    (await fetch(`${day.origin}/api/predictions/${predictionId}/MA`, { headers })).ok;
  await draw(Ada, 'Ada', 1, 'MA', 1);
  expect([await mapFor(Ann), (await entryFor(Ann)).layers.length]).toEqual([true, 1]);

  await Ada.api.study.design.mutate({ blindToModel: true, blindToOthers: true });
  await Ada.api.study.assign.mutate({ annotators: ['arb'], people: 1, percent: 100 });
  using stream = await Ann.listen();
  await Ada.api.project.grade.mutate({ photoId: 1, verdict: 3, modelVisible: true });
  await until(() => stream.events.some(({ type }) => type === 'photo'));
  expect(JSON.stringify(stream.events)).not.toContain('Ada');
  const hers = { photoId: 1, layer: 'MA', role: 'annotator', annotator: 'Ada' } as const;
  for (const page of [Ann, Arb]) {
    const { api } = page;
    expect(await entryFor(page)).toMatchObject({
      layers: [],
      opinions: [],
      disc: null,
      prediction: { findings: null },
    });
    expect((await api.annotation.layers.query({ photoId: 1, author: 'Ada' })).layers).toEqual([]);
    expect(await mapFor(page)).toBe(false);
    await expect(api.project.predictedLayers.query(predictionId)).rejects.toThrow(/blind/);
    await expect(api.annotation.history.query(hers)).rejects.toThrow(/blind/);
    await expect(api.annotation.revision.query({ ...hers, count: 1 })).rejects.toThrow(/blind/);
    await expect(api.measurements.photo.query(1)).rejects.toThrow(/blind/);
  }
  await expect(Arb.api.study.agreement.query()).rejects.toThrow(/blind/);
  await expect(draw(Arb, 'Arb', 1, 'MA', 2, 'consensus')).rejects.toThrow(/blind/);
  expect(await mapFor(Ada)).toBe(true);

  await draw(Ann, 'Ann', 1, 'MA', 2);
  await Ada.api.study.assign.mutate({ annotators: ['Ada', 'Arb'], people: 2, percent: 100 });
  for (const format of ['measurements', 'annotators', 'package'] as const)
    await expect(Ada.api.project.export.mutate({ format, parent: day.folder.path() })).rejects.toThrow(
      /blind/,
    );
});

test('assignments are followed, sent back, packed for one person, and voted on when all have finished', async () => {
  using day = await team({ 'in/1.png': await photo(1), 'in/2.png': await photo(2) });
  const { Ada, Ann, Gil } = day.as;
  const { study } = Ada.api;
  await study.addLayer.mutate(DRUSEN);
  await expect(study.addLayer.mutate({ ...DRUSEN, name: 'hemorrhage', key: null })).rejects.toThrow(
    /already stands for/,
  );
  await study.design.mutate({ layers: ['DRUSEN'], blindToOthers: true });
  const request = { annotators: ['Ann', 'Gil', 'Far'], people: 3, percent: 100 };
  expect(await study.assign.mutate(request)).toEqual({ added: 6, withoutAccount: 'Far' });
  expect((await study.assign.mutate(request)).added).toBe(0);
  await draw(Ann, 'Ann', 1, 'DRUSEN', 1);
  await draw(Gil, 'Gil', 1, 'DRUSEN', 5);
  await expect(draw(Ann, 'Ann', 1, 'NOSUCH', 1)).rejects.toThrow(/removed/);
  await expect(study.removeLayer.mutate('DRUSEN')).rejects.toThrow(/never deletes/);
  const toDraw = async () => (await Ann.api.project.worklist.query(MINE)).ids;
  expect(await toDraw()).toEqual([2]);
  await study.sendBack.mutate({ photoId: 1, to: 'Ann', point: { x: 3, y: 4 }, text: 'And this?' });
  expect(await toDraw()).toEqual([1, 2]);
  expect((await study.progress.query()).people).toMatchObject([
    { annotator: 'Ann', stages: { sentBack: { count: 1 }, notBegun: { count: 1 } } },
    { annotator: 'Far', stages: { notBegun: { count: 2 } } },
    { annotator: 'Gil', stages: { finished: { count: 1 } } },
  ]);
  const [{ uid }] = (await Ann.api.project.entries.query([1]))[0].comments;
  await expect(Gil.api.study.closeComment.mutate({ photoId: 1, uid })).rejects.toThrow(/not yours/);
  await Ann.api.study.closeComment.mutate({ photoId: 1, uid });

  const { project } = day.workstation.projectFor(Ada.headers['x-project']);
  const vote = () => makeConsensus({ project }, { method: 'majority', approve: 'undisputed' });
  expect(await vote()).toMatchObject({ waiting: 1, photos: [] });
  await study.sendBack.mutate({ photoId: 1, to: 'Far', point: { x: 3, y: 4 }, text: 'Look here first' });
  await Ada.api.project.export.mutate({ format: 'package', annotator: 'far', parent: day.folder.path() });
  await day.idle();
  using away = projectAt(day.folder.path('away'), worker);
  await away.import(
    day.folder.path(readdirSync(day.folder.path()).find((name) => name.includes('package')) ?? ''),
  );
  expect([ownLayersOf(away.db), photosAssignedTo(away.db, 'Far'), layerHeads(away.db, 1)]).toEqual([
    [{ ...DRUSEN, code: 'DRUSEN' }],
    [1, 2],
    [],
  ]);
  expect([designOf(away.db), ...commentsOf(away.db, 1)]).toMatchObject([
    { blindToOthers: true, layers: ['DRUSEN'] },
    { text: 'Look here first' },
  ]);
  away.draw(1, 'Far', 'DRUSEN', dot(1));
  away.db.exec('UPDATE comment SET done = 1');
  await away.export({ format: 'package', out: day.folder.path('back') });
  await Ada.api.project.import.mutate([day.folder.path('back')]);
  await day.idle();

  expect(await vote()).toMatchObject({ photos: [{ disputes: 2 }], toSettle: 1 });
  const revisions = () => project.db.prepare('SELECT count(*) FROM mask_revision').pluck().get();
  const before = revisions();
  await vote();
  expect(revisions()).toBe(before);
  await makeConsensus({ project }, { method: 'majority', approve: 'all' });
  expect((await study.agreement.query()).toSettle).toEqual([]);
  await vote();
  const { rows, toSettle } = await study.agreement.query();
  expect([toSettle, rows.map(({ first, second, sharedPixels }) => [first, second, sharedPixels])]).toEqual([
    [1],
    [
      ['Ann', 'Far', 1],
      ['Ann', 'Gil', 0],
      ['Far', 'Gil', 0],
    ],
  ]);
});

test('a patient’s photos stay in one split', async () => {
  using day = await team(
    Object.assign({}, ...[1, 2, 3, 4, 5].map((n) => bothEyes(`P${n}`, 10 * n))) as Record<string, Uint8Array>,
  );
  const { study } = day.as.Ada.api;
  expect(await study.setSplit.mutate({ photoIds: [1], split: 'test' })).toBe(2);
  expect(await study.drawSplits.mutate({ validation: 20, test: 20 })).toBe(8);
  expect(await study.splits.query()).toEqual({
    photos: { train: 6, validation: 2, test: 2, none: 0 },
    divided: [],
  });
});

test('on the command line, three people’s masks of an own layer become a data set and measurements', async () => {
  const masks = { a: 1, b: 1, c: 9 };
  using folder = scratch({ 'in/eye.png': await photo(1) });
  const project = folder.path('p');
  await redfreeJson('layers', project, '--add', 'Laser scars');
  await redfreeJson('import', project, folder.path('in'));
  for (const [name, x] of Object.entries(masks))
    await redfreeJson(
      'import',
      project,
      folder
        .write(name === 'c' ? 'c/Laser scars/eye.png' : `${name}/eye_LS.png`, await dotFile(x))
        .replace(/\/Laser.*/, ''),
      '--annotator',
      `=${name}/..`,
    );
  expect((await redfree(['import', project, folder.path('a'), '--annotator', 'Consensus'])).status).toBe(2);
  expect((await redfree(['import', project, folder.path('a'), '--mask-values', '1=NV'])).status).toBe(2);
  expect(
    await redfreeJson(
      'import',
      project,
      folder.write('d/eye_CYSTS.png', await dotFile(1)),
      '--annotator',
      'D',
    ),
  ).toMatchObject({ added: 0, refused: [{ reason: expect.stringContaining('no layer CYSTS') as unknown }] });
  const exported = async (format: string) => {
    await redfreeJson('export', project, '--format', format, '--partial', '--out', folder.path(format));
    return folder.path(format);
  };
  expect(filesUnder(await exported('annotators')).filter((name) => name.endsWith('.tif'))).toEqual(
    Object.keys(masks).map((name) => `annotators/=${name}__/eye_LS.tif`),
  );
  expect(
    readCsv(folder.path('annotators/agreement.csv')).map((row) => [
      row.layer,
      row.pixel_dice,
      row.lesion_agreement,
    ]),
  ).toEqual([
    ['LS', '1', '1'],
    ['LS', '0', '0'],
    ['LS', '0', '0'],
  ]);
  expect(await redfreeJson('consensus', project, '--method', 'staple', '--approve')).toMatchObject({
    approved: 1,
  });
  const lesions = readCsv(`${await exported('measurements')}/lesions.csv`);
  expect(lesions.map((row) => Object.entries(row).slice(0, 6).join(' '))).toEqual([
    'file,eye.png layer,LS area_px,1 x,1 y,0 source,Consensus',
  ]);

  expect(await redfreeJson('import', project, folder.path('measurements'))).toMatchObject({
    labels: 0,
    unusable: 2,
  });
  for (const format of ['idrid', 'coco']) {
    using other = projectAt(folder.path(`from ${format}`), worker);
    expect(await other.import(await exported(format))).toMatchObject({ added: 1, layers: 1, refused: [] });
    expect(layerHeads(other.db, allPhotos(other.db)[0].id)).toMatchObject([{ layer: 'LS', approved: true }]);
  }
  using reopened = openProject(project);
  expect(() => removeOwnLayer(reopened.db, 'LS')).toThrow(/never deletes/);
});
