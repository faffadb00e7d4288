import { describe, expect, test } from 'vitest';
import type { Proposal } from '../../renderer/engine/pictures.ts';
import { layerStatus, nextStep } from '../../shared/annotation/layerStatus.ts';
import { ownerOf } from '../../shared/annotation/owner.ts';
import { disputes } from '../../shared/annotation/review.ts';
import {
  accept,
  approve,
  erase,
  inTurn,
  moveFovea,
  paint,
  withdrawApproval,
} from '../../shared/annotation/sheet.ts';
import { basisFor } from '../../shared/decisions/masks.ts';
import type { Layer } from '../../shared/layers.ts';
import { EMPTY, union, unionAll, type Mask } from '../../shared/masks/mask.ts';
import { engineWithPhoto } from '../support/annotating.ts';
import { until } from '../support/engine.ts';
import { rectangle } from '../support/masks.ts';

type Project = Awaited<ReturnType<typeof engineWithPhoto>>;
type Window = Awaited<ReturnType<Project['openWindow']>>;

const SIZE = { width: 40, height: 40 };
const spot = (x: number, side = 2) => rectangle(x, 10, side, side, SIZE);

function proposing(mask: Mask): Proposal {
  const map = { values: new Uint8Array(), size: 0, square: { left: 0, top: 0, side: 40 } };
  return { MA: { mask, map, threshold: 0.5 }, HE: { mask, map, threshold: 0.5 } };
}

function approval({ work }: Window, layer: Layer) {
  const { layers } = work.loaded.value;
  return approve(layer, basisFor({ layer, ...ownerOf(work.editing, layer, layers) }, layers));
}

describe('an approval', () => {
  test('answers only the import that its window had, and can be given again and taken back', async () => {
    using project = await engineWithPhoto();
    const window = await project.openWindow();
    project.importMask('MA', spot(20));
    await window.edit(paint('MA', spot(0)), approval(window, 'MA'));
    expect(layerStatus(project.heads(), 'MA').summary).toBe('Disputed: Imported and Annotator A');
    expect(nextStep(project.heads(), 'MA', window.work.editing)).toEqual({
      text: 'A different mask was imported after you approved yours. Correct your mask, or approve it again to keep it.',
      remedy: 'approveAgain',
    });

    await window.refresh();
    await window.edit(accept('MA', spot(5)), paint('MA', spot(8)), 'undo');
    expect(project.state('MA')).toBe('disputed');
    await window.edit(approval(window, 'MA'));
    expect(layerStatus(project.heads(), 'MA')).toEqual({
      state: 'final',
      summary: 'Final: Annotator A',
      passedOver: ['Imported: a person corrected it later'],
    });
    await window.edit('undo');
    expect(project.state('MA')).toBe('disputed');
    await window.edit('redo');
    expect(project.state('MA')).toBe('final');
  });

  test('goes on under the same name in another case', async () => {
    using project = await engineWithPhoto();
    await (await project.openWindow('Annotator A')).edit(paint('MA', spot(0)));
    await (await project.openWindow('annotator a')).edit(paint('MA', spot(5)), paint('HE', spot(5)));
    expect(project.heads().map(({ annotator }) => annotator)).toEqual(['Annotator A', 'Annotator A']);
    expect(project.saved('MA')[0].mask).toEqual(union(spot(0), spot(5)));
  });
});

test.each(['approved', 'unapproved'])(
  'a lesion added inside a settled place reopens it in an %s consensus',
  async (kind) => {
    using project = await engineWithPhoto();
    const a = await project.openWindow('Annotator A');
    const b = await project.openWindow('Annotator B');
    await a.edit(paint('HE', union(spot(0, 10), spot(20))), approval(a, 'HE'));
    await b.edit(approval(b, 'HE'));
    expect(nextStep(project.heads(), 'HE', a.work.editing).remedy).toBe('consensus');

    const judge = await project.openWindow('Annotator C', 'consensus');
    const open = ({ work, shown }: Window) => {
      const others = work.loaded.value.layers
        .filter(({ role }) => role !== 'consensus')
        .map(({ mask }) => mask);
      return disputes('HE', shown('HE').mask, others, shown('HE').touched, SIZE).map(({ mask }) => mask);
    };
    await judge.edit(
      erase('HE', unionAll(open(judge))),
      ...(kind === 'approved' ? [approval(judge, 'HE')] : []),
    );
    await judge.refresh();
    expect(open(judge)).toEqual([]);

    await b.edit(paint('HE', spot(3)), approval(b, 'HE'));
    await judge.refresh();
    expect(open(judge)).toEqual([spot(0, 10)]);
    expect(project.state('HE')).toBe(kind === 'approved' ? 'outOfDate' : 'disputed');
    if (kind === 'approved')
      expect(nextStep(project.heads(), 'HE', judge.work.editing).text).toMatch(
        /^The work of Annotator B came or changed/,
      );

    // An edit elsewhere must not close it, in this window or a new one.
    await judge.edit(paint('HE', spot(30)));
    expect(open(await project.openWindow('Annotator C', 'consensus'))).toEqual([spot(0, 10)]);
    await judge.edit(paint('HE', spot(3)), approval(judge, 'HE'));
    expect(open(await project.openWindow('Annotator C', 'consensus'))).toEqual([]);
    expect(layerStatus(project.heads(), 'HE').summary).toBe('Final: Consensus');
  },
);

describe('two windows', () => {
  test("follow each other's fovea, and undo leaves the other's alone", async () => {
    using project = await engineWithPhoto();
    const one = await project.openWindow();
    const two = await project.openWindow();
    await one.edit(paint('MA', spot(0)), moveFovea({ x: 1, y: 1 }));
    await two.refresh();
    expect(two.work.draft.sheet.fovea).toEqual({ x: 1, y: 1 });
    await two.edit(moveFovea({ x: 2, y: 2 }));
    await one.refresh();
    await one.edit('undo');
    expect((await one.storage.load()).ownFovea).toEqual({ x: 2, y: 2 });
    expect(project.saved('MA')[0].mask).toEqual(EMPTY);
  });

  test('keep the undo steps that the other has not drawn over', async () => {
    using project = await engineWithPhoto();
    const one = await project.openWindow();
    const two = await project.openWindow();
    await one.edit(paint('MA', spot(0)), paint('MA', spot(10)), paint('EX', spot(0)));
    await two.refresh();
    await two.edit(paint('HE', spot(20)), erase('MA', spot(10, 1)));
    await one.refresh();
    await one.edit('undo', 'undo', 'undo');
    const [MA, HE, EX] = (['MA', 'HE', 'EX'] as const).map((layer) => project.saved(layer)[0].mask);
    expect({ MA, HE, EX }).toEqual({
      MA: erase('MA', spot(0))(two.work.draft.sheet).layers.MA.mask,
      HE: spot(20),
      EX: EMPTY,
    });
  });

  test('keep approvals and accepted lesions when edits are added, and name the approval that cannot be kept', async () => {
    using project = await engineWithPhoto();
    const proposal = proposing(spot(30));
    const one = await project.openWindow('Annotator A', 'annotator', proposal);
    const two = await project.openWindow('Annotator A', 'annotator', proposal);
    await one.edit(paint('MA', spot(0)));
    await two.edit(
      paint('MA', spot(5)),
      accept('HE', spot(30)),
      inTurn(approval(two, 'MA'), approval(two, 'HE'), approval(two, 'EX')),
    );
    expect(two.work.saving.value.state).toBe('conflict');
    expect(
      await Promise.all([two.work.resolveConflict(true), two.work.resolveConflict(true)]).then((both) =>
        both.flat(),
      ),
    ).toEqual(['MA']);
    await two.answered();
    expect(project.saved('MA')).toMatchObject([
      { mask: unionAll([spot(0), spot(5), spot(30)]), approved: false },
    ]);
    expect(project.saved('HE')).toMatchObject([{ mask: spot(30), touched: spot(30), approved: true }]);
    expect(project.state('EX')).toBe('final');
  });

  test('do not take in a load that their own gesture has overtaken', async () => {
    using project = await engineWithPhoto();
    const window = await project.openWindow();
    const stale = await window.storage.load();
    const late = Promise.withResolvers<typeof stale>();
    const loads = [late.promise];
    const refreshed = window.work.refresh({
      ...window.storage,
      load: () => loads.pop() ?? window.storage.load(),
    });
    await window.edit(paint('MA', spot(0)), moveFovea({ x: 1, y: 1 }));
    late.resolve(stale);
    await refreshed;
    expect(window.work.draft.sheet).toMatchObject({
      fovea: { x: 1, y: 1 },
      layers: { MA: { mask: spot(0) } },
    });
    await until(() => window.work.loaded.value.layers.length === 1);
  });
});

describe('a proposal', () => {
  const lesions = union(spot(0, 4), spot(30));

  test('that arrives after a stroke joins it, and the stroke can still be undone', async () => {
    using project = await engineWithPhoto();
    const window = await project.openWindow();
    await window.edit(paint('MA', spot(0)), paint('MA', spot(10)));
    await window.refresh({ proposal: proposing(lesions) });
    const joined = { mask: unionAll([spot(0), spot(10), spot(30)]), threshold: 0.5 };
    expect(window.shown('MA')).toMatchObject(joined);
    expect(
      (await project.openWindow('Annotator A', 'annotator', proposing(lesions))).shown('MA'),
    ).toMatchObject(joined);
    expect(project.saved('MA')[0].mask).toEqual(union(spot(0), spot(10)));
    await window.edit('undo');
    expect(project.saved('MA')).toMatchObject([{ mask: union(spot(0), spot(30)), origin: 'proposal' }]);
  });

  test('stays out of a layer that was approved, or begun with Blank start', async () => {
    using project = await engineWithPhoto();
    const window = await project.openWindow();
    await window.edit(paint('MA', spot(10)), approval(window, 'MA'), withdrawApproval('MA'));
    await window.refresh({ blankStart: true });
    await window.edit(paint('HE', spot(10)));
    await window.refresh({ blankStart: false, proposal: proposing(lesions) });
    expect([window.shown('MA').mask, window.shown('HE').mask]).toEqual([spot(10), spot(10)]);
  });

  test('is hidden by Blank start once every edit of it is undone, in either order', async () => {
    using project = await engineWithPhoto();
    const window = await project.openWindow('Annotator A', 'annotator', proposing(lesions));
    await window.edit(paint('HE', spot(10)), paint('MA', spot(10)), 'undo');
    await window.refresh({ blankStart: true });
    expect([window.shown('MA').mask, window.shown('HE').mask]).toEqual([EMPTY, union(lesions, spot(10))]);
    await window.edit('undo');
    await until(() => window.shown('HE').mask.length === 0);

    await window.edit(paint('MA', spot(20)));
    expect(project.saved('MA')).toMatchObject([{ mask: spot(20), threshold: null }]);
    await window.refresh({ blankStart: false });
    expect([window.shown('MA').mask, window.shown('HE').mask]).toEqual([spot(20), lesions]);
  });
});
