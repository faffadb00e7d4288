import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cellsWithin, nextUnseen, shareSeen } from '../../shared/annotation/coverage.ts';
import { Draft } from '../../shared/annotation/draft.ts';
import { mergeSheets } from '../../shared/annotation/merge.ts';
import { agreed, disputes } from '../../shared/annotation/review.ts';
import * as edits from '../../shared/annotation/sheet.ts';
import { cross, type Step } from '../../shared/annotation/steps.ts';
import { recut, withMargin } from '../../shared/annotation/threshold.ts';
import { BUILT_IN_LAYERS } from '../../shared/layers.ts';
import { fromRunLengths, toRunLengths } from '../../shared/masks/coding.ts';
import { components } from '../../shared/masks/components.ts';
import {
  applyAll,
  difference,
  EMPTY,
  intersect,
  overlaps,
  union,
  type Mask,
} from '../../shared/masks/mask.ts';
import { anyMask, blankSheet, GRID, maskOf, pixelsOf, rectangle } from '../support/masks.ts';

const anyLayer = fc.constantFrom(...BUILT_IN_LAYERS);
const anyEdit = fc.oneof(
  ...[edits.paint, edits.erase, edits.accept].map((edit) =>
    fc.tuple(anyLayer, anyMask).map((args) => edit(...args)),
  ),
  fc.tuple(anyLayer, anyLayer, anyMask).map((args) => edits.reclassify(...args)),
  fc.tuple(anyLayer, fc.subarray(['a', 'b'])).map((args) => edits.approve(...args)),
  anyLayer.map(edits.withdrawApproval),
  fc
    .tuple(anyLayer, anyMask, fc.nat(9))
    .map(([layer, mask, t]) => recut(layer, components(mask, GRID.width), t / 10, GRID)),
  fc.record({ x: fc.nat(9), y: fc.nat(6) }, { noNullPrototype: true }).map(edits.moveFovea),
);

describe('mask coding', () => {
  test('run lengths give the mask back', () => {
    fc.assert(
      fc.property(anyMask, (mask) => {
        expect(fromRunLengths(toRunLengths(mask), GRID)).toEqual(mask);
      }),
    );
  });

  test('any prefix of a series of differences gives the mask of that time', () => {
    fc.assert(
      fc.property(fc.array(anyMask, { maxLength: 6 }), (masks) => {
        const deltas = masks.map((mask, i) => difference(i > 0 ? masks[i - 1] : EMPTY, mask));
        expect(masks.map((_, i) => applyAll(deltas.slice(0, i + 1)))).toEqual(masks);
      }),
    );
  });

  test.each([[[1]], [[1, 0]], [[-1, 2]], [[0.5, 1]], [[70, 8]], [[2 ** 32, 1]]])(
    '%j is refused',
    (lengths) => {
      expect(() => fromRunLengths(lengths, GRID)).toThrow(/mask/);
    },
  );

  test('overlap is a shared pixel', () => {
    fc.assert(fc.property(anyMask, anyMask, (a, b) => overlaps(a, b) === intersect(a, b).length > 0));
  });
});

describe('undo', () => {
  test('any mix of gestures, cancels, undos and redos matches a stack of whole sheets, and the record replays to it', () => {
    const move = fc.oneof(
      fc.tuple(fc.constantFrom('commit', 'cancel'), anyEdit),
      fc.constantFrom('undo', 'redo'),
    );
    fc.assert(
      fc.property(fc.array(move, { maxLength: 25, size: 'max' }), (moves) => {
        const recorded: Step[] = [];
        const draft = new Draft(blankSheet(), (step) => recorded.push(step));
        let sheets = [blankSheet()];
        let at = 0;
        for (const next of moves) {
          if (typeof next === 'string') {
            draft[next]();
            at = next === 'undo' ? Math.max(0, at - 1) : Math.min(sheets.length - 1, at + 1);
          } else {
            const [end, edit] = next;
            draft.preview(edit);
            if (end === 'cancel') draft.cancel();
            else {
              draft.commit('gesture', edit);
              const after = edit(sheets[at]);
              if (JSON.stringify(after) !== JSON.stringify(sheets[at]))
                sheets = [...sheets.slice(0, ++at), after];
            }
          }
          expect(JSON.stringify([draft.sheet, draft.shown])).toBe(JSON.stringify([sheets[at], sheets[at]]));
        }
        expect(recorded.reduce((sheet, step) => cross(sheet, step, 'after'), blankSheet())).toEqual(
          draft.sheet,
        );
      }),
    );
  });

  test('never changes a pixel that was changed from outside, nor approves pixels that nobody approved', () => {
    const several = fc.array(anyEdit, { maxLength: 6 });
    fc.assert(
      fc.property(several, anyEdit, (own, outside) => {
        const draft = new Draft(blankSheet(), () => undefined);
        const sheets = [draft.sheet];
        for (const edit of own) {
          draft.commit('gesture', edit);
          sheets.push(draft.sheet);
        }
        const before = draft.sheet;
        const after = outside(before);
        draft.adopt(after);
        while (draft.nextUndo) {
          draft.undo();
          for (const layer of BUILT_IN_LAYERS) {
            const theirs = difference(before.layers[layer].mask, after.layers[layer].mask);
            const { mask, approved } = draft.sheet.layers[layer];
            expect(intersect(mask, theirs)).toEqual(intersect(after.layers[layer].mask, theirs));
            const approvals = [...sheets, after]
              .map(({ layers }) => layers[layer])
              .filter((each) => each.approved);
            if (approved) expect(approvals.map((each) => each.mask)).toContainEqual(mask);
          }
        }
      }),
      { numRuns: 300 },
    );
  });

  test('a gesture in progress goes on over a sheet that is taken up', () => {
    const draft = new Draft(blankSheet(), () => undefined);
    draft.preview(edits.paint('MA', rectangle(0, 0, 1, 1)));
    draft.adopt(edits.paint('MA', rectangle(2, 0, 1, 1))(draft.sheet));
    expect([...draft.shown.layers.MA.mask]).toEqual([0, 1, 2, 3]);
  });

  test('the oldest steps go when the stack is full', () => {
    const draft = new Draft(blankSheet(), () => undefined, 170);
    for (const x of [0, 2, 4, 6]) draft.commit('dab', edits.paint('MA', rectangle(x, 0, 1, 1)));
    for (let i = 0; i < 4; i++) draft.undo();
    expect([...draft.sheet.layers.MA.mask]).toEqual([0, 1, 2, 3]);
  });
});

test("merging with a window that changed nothing gives the other window's sheet", () => {
  const anyEdits = fc.array(anyEdit, { maxLength: 5 }).map((each) => edits.inTurn(...each));
  const states = ({ layers, fovea }: edits.Sheet) => [
    fovea,
    BUILT_IN_LAYERS.map((layer) => ({
      ...layers[layer],
      basis: layers[layer].approved && layers[layer].basis,
    })),
  ];
  fc.assert(
    fc.property(anyEdits, anyEdits, (earlier, later) => {
      const base = earlier(blankSheet());
      const changed = later(base);
      expect(states(mergeSheets({ base, mine: changed, theirs: base }).sheet)).toEqual(states(changed));
      expect(states(mergeSheets({ base, mine: base, theirs: changed }).sheet)).toEqual(states(changed));
    }),
  );
});

test('an approval lapses exactly when the pixels change', () => {
  fc.assert(
    fc.property(anyMask, anyMask, (start, dab) => {
      const { mask, approved } = edits.inTurn(
        edits.paint('HE', start),
        edits.approve('HE', []),
        edits.paint('HE', dab),
      )(blankSheet()).layers.HE;
      return approved === (difference(mask, start).length === 0);
    }),
  );
});

describe('a new threshold', () => {
  test('never changes a pixel that a person decided', () => {
    fc.assert(
      fc.property(anyLayer, anyMask, anyMask, anyMask, (layer, painted, erased, cut) => {
        const before = edits.inTurn(edits.paint(layer, painted), edits.erase(layer, erased))(blankSheet());
        const after = recut(layer, components(cut, GRID.width), 0.3, GRID)(before);
        const decided = union(painted, erased);
        expect(intersect(after.layers[layer].mask, decided)).toEqual(before.layers[layer].mask);
      }),
    );
  });

  test('leaves no ring round a disc or a vessel that was drawn or deleted', () => {
    const drawn = rectangle(2, 2, 2, 2);
    const wider = rectangle(1, 1, 4, 4);
    const far = rectangle(8, 0, 1, 7);
    for (const layer of ['OD', 'VS'] as const) {
      const loosened = (edit: edits.Edit) =>
        edits.inTurn(edit, recut(layer, [wider, far], 0.1, GRID))(blankSheet()).layers[layer].mask;
      expect(loosened(edits.paint(layer, drawn))).toEqual(union(drawn, far));
      expect(loosened(edits.erase(layer, drawn))).toEqual(far);
    }
  });

  test('a margin holds exactly the pixels within its reach', () => {
    const at = (i: number) => ({ x: i % GRID.width, y: Math.floor(i / GRID.width) });
    fc.assert(
      fc.property(anyMask, fc.nat(9), (mask, reach) => {
        const pixels = pixelsOf(mask);
        const near = (i: number, j: number) =>
          Math.max(Math.abs(at(i).x - at(j).x), Math.abs(at(i).y - at(j).y)) <= reach;
        const expected = pixels.map((_, i) => pixels.some((on, j) => on && near(i, j)));
        expect(withMargin(mask, reach, GRID)).toEqual(maskOf(expected));
      }),
    );
  });

  test('grows the untouched lesions, and leaves no ring round a deleted one', () => {
    const cut = (...patches: Mask[]) => recut('EX', patches, 0.5, GRID);
    const first = rectangle(1, 1, 1, 1);
    const second = rectangle(7, 1, 1, 1);
    const looser = cut(rectangle(0, 0, 3, 3), rectangle(6, 0, 3, 3));
    expect(
      edits.inTurn(cut(first, second), edits.erase('EX', first), looser)(blankSheet()).layers.EX.mask,
    ).toEqual(rectangle(6, 0, 3, 3));
    expect(
      edits.inTurn(cut(first, second), edits.accept('EX', first), cut())(blankSheet()).layers.EX.mask,
    ).toEqual(first);
  });
});

test("settling every dispute in one person's favour gives exactly their mask", () => {
  fc.assert(
    fc.property(anyMask, anyMask, (a, b) => {
      const open = disputes('HE', agreed([a, b]), [a, b], EMPTY, GRID);
      const start = edits.restore('HE', { ...edits.BLANK, mask: agreed([a, b]) })(blankSheet());
      const { HE } = edits.inTurn(...open.map(({ mask }) => edits.replace('HE', mask, intersect(b, mask))))(
        start,
      ).layers;
      expect(HE.mask).toEqual(b);
      expect(disputes('HE', HE.mask, [a, b], HE.touched, GRID)).toEqual([]);
    }),
  );
});

test('going to the next unseen part always ends with all of the retina seen', () => {
  const photo = { width: 4288, height: 2848 };
  const retina = union(
    cellsWithin({ x: 900, y: 0, width: 2400, height: 2848 }, photo),
    cellsWithin({ x: 300, y: 700, width: 3500, height: 1400 }, photo),
  );
  const side = fc.integer({ min: 400, max: 2000 });
  fc.assert(
    fc.property(side, side, (width, height) => {
      let seen = EMPTY;
      for (let steps = 0, to; (to = nextUnseen(retina, seen, { width, height }, photo)); steps++) {
        expect(steps).toBeLessThan(100);
        seen = union(seen, cellsWithin({ x: to.x - width / 2, y: to.y - height / 2, width, height }, photo));
      }
      expect(shareSeen(retina, seen)).toBe(1);
    }),
    { numRuns: 30 },
  );
});
