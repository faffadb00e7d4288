import { expect, test } from 'vitest';
import { engineWithPhoto } from '../../support/annotating.ts';
import { startEngine } from '../../support/engine.ts';
import { scratch } from '../../support/files.ts';
import { sample } from '../../support/pictures.ts';
import { everyPhoto } from '../../support/lists.ts';

test('gestures are stored once, in order and whole, and analysis leaves them alone', async () => {
  using folder = scratch({ 'eye.jpg': await sample().jpeg().toBuffer() });
  using engine = await startEngine(folder.path());
  const { api } = engine;
  await api.createProject.mutate({ parent: folder.path(), name: 'p' });
  await api.project.import.mutate([folder.path('eye.jpg')]);
  await engine.idle();

  const change = (layer: 'MA' | 'HE', base: number, mask: number[], approved = false) => ({
    layer,
    base,
    origin: layer === 'MA' ? ('proposal' as const) : ('blank' as const),
    revisions: [
      { uid: crypto.randomUUID(), action: 'Brush', mask, touched: mask, threshold: null, approved },
    ],
  });
  const save = (...layers: ReturnType<typeof change>[]) =>
    api.annotation.save.mutate({ photoId: 1, author: 'A', role: 'annotator', layers });
  const stored = async () => (await api.annotation.layers.query({ photoId: 1, author: 'A' })).layers;

  const first = change('MA', 0, [5, 3]);
  expect([await save(first), await save(first)]).toEqual(['saved', 'saved']);
  expect(await save(change('HE', 0, [1, 1]), change('MA', 0, [9, 1]))).toBe('conflict');
  await expect(save(change('HE', 0, [1, 1]), change('MA', 1, [700 * 700, 1]))).rejects.toThrow(
    /does not fit/,
  );
  expect(await stored()).toMatchObject([{ layer: 'MA', mask: [5, 3], revisions: 1 }]);

  await save(change('MA', 1, [7, 3], true), change('HE', 0, [], true));
  const key = { photoId: 1, layer: 'MA', role: 'annotator', annotator: 'A' } as const;
  expect(await api.annotation.history.query(key)).toMatchObject([{ author: 'A' }, { author: 'A' }]);
  expect(await api.annotation.revision.query({ ...key, count: 1 })).toMatchObject({
    mask: [5, 3],
    approved: false,
  });

  const before = await stored();
  expect(before[0]).toMatchObject({ mask: [5, 2, 1, 2], approved: true });
  engine.workstation.current?.project.db.exec("UPDATE prediction SET model = 'earlier'");
  await api.project.analyse.mutate();
  await engine.idle();
  expect((await everyPhoto(api)).entries[0].prediction?.id).toBe(2);
  expect(await stored()).toEqual(before);

  await api.project.evaluate.mutate();
  await engine.idle();
  const groups = (await api.project.evaluation.query())?.groups ?? [];
  expect(groups.map(({ group, figures }) => [group, figures[0].name])).toEqual([
    ['independent', 'Haemorrhages, Dice'],
    ['assisted', 'Microaneurysms, Dice'],
  ]);
});

test('an approval always has a basis, a consensus needs work to settle, and case makes no second person', async () => {
  using project = await engineWithPhoto();
  const { api } = project;

  const gesture = { photoId: 1, author: 'Annotator A', role: 'annotator' as const };
  const change = (base: number, mask: number[], approved: boolean, basis?: string[]) => {
    const revision = { uid: crypto.randomUUID(), action: 'Edit', touched: [], threshold: null };
    const revisions = [{ ...revision, mask, approved, basis }];
    return { ...gesture, layers: [{ layer: 'MA' as const, origin: 'blank' as const, base, revisions }] };
  };
  const save = api.annotation.save.mutate;
  const stored = () => api.annotation.layers.query({ photoId: 1, author: 'ANNOTATOR A' });

  await expect(save({ ...change(0, [], true), role: 'consensus' })).rejects.toThrow(
    /nothing for a consensus/,
  );
  await save(change(0, [5, 3], true));
  expect((await stored()).layers).toMatchObject([{ basis: [] }]);

  await save(change(1, [], true, ['seen']));
  await save({ ...change(2, [20, 1], false), author: 'annotator a' });
  await save(change(3, [20, 1], true));
  expect((await stored()).layers).toMatchObject([
    { annotator: 'Annotator A', revisions: 4, basis: ['seen'] },
  ]);

  const fovea = (x: number) => ({ ...gesture, layers: [], fovea: { x, y: 1 }, foveaBefore: null });
  expect([await save(fovea(1)), await save(fovea(1)), await save(fovea(2))]).toEqual([
    'saved',
    'saved',
    'conflict',
  ]);
  await api.annotation.markSeen.mutate({ ...gesture, cells: [3, 4] });
  expect(await stored()).toMatchObject({ ownFovea: { x: 1, y: 1 }, othersFovea: null, seen: [3, 4] });
});
