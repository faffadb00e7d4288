import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cellsWithin, nextUnseen, shareSeen } from '../../shared/annotation/coverage.ts';
import { Draft } from '../../shared/annotation/draft.ts';
import { agreed, disputes, isSettled } from '../../shared/annotation/review.ts';
import * as edits from '../../shared/annotation/sheet.ts';
import { cross, type Step } from '../../shared/annotation/steps.ts';
import { LAYERS } from '../../shared/layers.ts';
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
import { anyMask, blankSheet, GRID, rectangle } from '../support/masks.ts';

const anyLayer = fc.constantFrom(...LAYERS);
const anyEdit = fc.oneof(
  ...[edits.paint, edits.erase, edits.accept].map((edit) =>
    fc.tuple(anyLayer, anyMask).map((args) => edit(...args)),
  ),
  fc.tuple(anyLayer, anyLayer, anyMask).map((args) => edits.reclassify(...args)),
  fc.tuple(anyLayer, fc.subarray(['a', 'b'])).map((args) => edits.approve(...args)),
  anyLayer.map(edits.withdrawApproval),
  fc
    .tuple(anyLayer, anyMask, fc.nat(9))
    .map(([layer, mask, t]) => edits.recut(layer, components(mask, GRID.width), t / 10, GRID)),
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
        let [sheets, at] = [[blankSheet()], 0];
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

  test('the oldest steps go when the stack is full', () => {
    const draft = new Draft(blankSheet(), () => undefined, 170);
    for (const x of [0, 2, 4, 6]) draft.commit('dab', edits.paint('MA', rectangle(x, 0, 1, 1)));
    for (let i = 0; i < 4; i++) draft.undo();
    expect([...draft.sheet.layers.MA.mask]).toEqual([0, 1, 2, 3]);
  });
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
        const after = edits.recut(layer, components(cut, GRID.width), 0.3, GRID)(before);
        const decided = union(painted, erased);
        expect(intersect(after.layers[layer].mask, decided)).toEqual(before.layers[layer].mask);
      }),
    );
  });

  test('grows the untouched lesions, and leaves no ring round a deleted one', () => {
    const cut = (...patches: Mask[]) => edits.recut('EX', patches, 0.5, GRID);
    const [first, second] = [rectangle(1, 1, 1, 1), rectangle(7, 1, 1, 1)];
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
      const open = disputes('HE', [a, b], GRID);
      const start = edits.restore('HE', { ...edits.BLANK, mask: agreed([a, b]) })(blankSheet());
      expect(open.some((dispute) => isSettled(dispute, start.layers.HE))).toBe(false);
      const { HE } = edits.inTurn(...open.map(({ mask }) => edits.replace('HE', mask, intersect(b, mask))))(
        start,
      ).layers;
      expect(HE.mask).toEqual(b);
      expect(open.every((dispute) => isSettled(dispute, HE))).toBe(true);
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
