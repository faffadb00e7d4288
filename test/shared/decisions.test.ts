import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { LayerHead } from '../../shared/annotation/layerHead.ts';
import { basisFor, maskDecision, SECOND_OBSERVER } from '../../shared/decisions/masks.ts';
import { digestOf } from '../../shared/masks/digest.ts';
import { difference, sameMask } from '../../shared/masks/mask.ts';
import { anyMask } from '../support/masks.ts';

type Act = [who: string, pixels: string, approved?: boolean];

/** Each act replaces its author's layer, and a person's approval knows what was there. */
function after(...acts: Act[]): LayerHead[] {
  return acts.reduce<LayerHead[]>((heads, [annotator, digest, approved = true], time) => {
    const role =
      annotator === 'Imported' ? 'imported' : annotator === 'Consensus' ? 'consensus' : 'annotator';
    const key = { layer: 'MA', role, annotator } as const;
    const basis = approved && !annotator.startsWith('Imported') ? basisFor(key, heads) : null;
    const madeAt = String(time).padStart(3, '0');
    return [
      ...heads.filter((head) => head.annotator !== annotator),
      { ...key, origin: 'blank', digest, approved, madeAt, basis, worked: true },
    ];
  }, []);
}

describe('the mask in force', () => {
  test.each<[string, string, string]>([
    ['', 'none', ''],
    ['A:x?', 'inProgress', 'A notApproved'],
    ['A:x', 'A:x', ''],
    ['Imported:x', 'Imported:x', ''],
    ['Imported:x A:y', 'A:y', 'Imported corrected'],
    ['Imported:x A:y?', 'inProgress', 'Imported beingRevised, A notApproved'],
    ['Imported:x A:y A:z?', 'inProgress', 'Imported beingRevised, A notApproved'],
    ['Imported:x A:x?', 'Imported:x', ''],
    ['A:y Imported:x', 'disputed', 'A disputed, Imported disputed'],
    ['A:y Imported:y', 'A:y', ''],
    ['A:y Imported:x A:y', 'A:y', 'Imported corrected'],
    ['Imported:x A:y Imported:z', 'disputed', 'A disputed, Imported disputed'],
    ['A:x B:y', 'disputed', 'A disputed, B disputed'],
    ['B:y? A:x', 'A:x', 'B notApproved'],
    ['A:x B:y?', 'inProgress', 'A beingRevised, B notApproved'],
    ['A:x B:y Consensus:z', 'Consensus:z', 'A overruled, B overruled'],
    ['A:x B:y Consensus:z?', 'disputed', 'A disputed, B disputed, Consensus notApproved'],
    ['A:x Consensus:z?', 'inProgress', 'A beingRevised, Consensus notApproved'],
    ['A:x B:y Consensus:z B:w?', 'outOfDate', 'Consensus outOfDate, A awaitsRuling, B awaitsRuling'],
    ['A:x Consensus:z C:w', 'outOfDate', 'Consensus outOfDate, A awaitsRuling, C awaitsRuling'],
    ['A:x B:y Consensus:z B:z', 'Consensus:z', 'A overruled'],
    ['Consensus:empty', 'outOfDate', 'Consensus madeFromNothing'],
    ['Consensus:empty A:x', 'A:x', 'Consensus madeFromNothing'],
  ])('after "%s" is %s', (history, expected, passedOver) => {
    const acts = history
      .split(' ')
      .filter(Boolean)
      .map((act): Act => [act.split(':')[0], act.split(/[:?]/)[1], !act.endsWith('?')]);
    const decision = maskDecision(after(...acts), 'MA');
    const { inForce, state } = decision;
    expect(inForce ? `${inForce.author}:${inForce.digest}` : state).toBe(expected);
    expect(decision.passedOver.map(({ author, reason }) => `${author} ${reason}`).join(', ')).toBe(
      passedOver,
    );
  });

  test('is not held up by a layer in which every edit was undone', () => {
    const [final, undone] = after(['A', 'x'], ['B', 'y', false]);
    expect(maskDecision([final, { ...undone, worked: false }], 'MA')).toMatchObject({
      inForce: { author: 'A' },
      passedOver: [{ author: 'B', reason: 'notApproved' }],
    });
  });

  test("is never a data set's second observer's, where there is other work", () => {
    expect(maskDecision(after(['Imported', 'x'], [SECOND_OBSERVER, 'y']), 'MA')).toMatchObject({
      inForce: { digest: 'x' },
      passedOver: [{ reason: 'secondObserver' }],
    });
  });

  test('accounts for all work, in any order, and never sets aside the last thing done without a ruling', () => {
    const act = fc
      .tuple(
        fc.constantFrom('A', 'B', 'C', 'Imported', 'Consensus'),
        fc.constantFrom('x', 'y', 'z'),
        fc.boolean(),
      )
      .map(([who, pixels, approved]): Act => [who, pixels, approved || who === 'Imported']);
    fc.assert(
      fc.property(fc.array(act, { minLength: 1, maxLength: 8 }), (acts) => {
        const heads = after(...acts);
        const { state, inForce, passedOver } = maskDecision(heads, 'MA');
        expect(maskDecision(heads.toReversed(), 'MA')).toMatchObject({ state, inForce });
        expect(inForce?.approved ?? false).toBe(state === 'final');
        for (const { annotator, digest } of heads)
          expect(digest === inForce?.digest || passedOver.some(({ author }) => author === annotator)).toBe(
            true,
          );
        const [who, pixels, approved] = acts[acts.length - 1];
        if (inForce && inForce.kind !== 'ruling' && approved && !['Imported', 'Consensus'].includes(who))
          expect(inForce.digest).toBe(pixels);
      }),
      { numRuns: 1000 },
    );
  });
});

test("a mask's digest follows from its history, tells masks apart, and does not change between releases", () => {
  fc.assert(
    fc.property(anyMask, anyMask, (a, b) => {
      expect(digestOf(difference(a, b), digestOf(a))).toBe(digestOf(b));
      expect(digestOf(a) === digestOf(b)).toBe(sameMask(a, b));
    }),
  );
  expect(digestOf(Uint32Array.of(5, 6))).toBe('228b2b0f93d6260a');
});
