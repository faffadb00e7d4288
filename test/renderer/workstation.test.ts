import fc from 'fast-check';
import { expect, test } from 'vitest';
import { landmarks } from '../../renderer/canvas/tools/landmarks.ts';
import { nextStep, type Standing } from '../../renderer/home/nextStep.ts';
import { FEATURE_GROUPS } from '../../renderer/screening/featureGroups.ts';
import { figure } from '../../shared/evaluation.ts';
import { PURPOSES } from '../../shared/purposes.ts';
import { FEATURE_KEYS } from '../../shared/screening/eye.ts';
import { centreOf, type Landmarks } from '../../shared/screening/fields.ts';
import '../support/seed.ts';

test('the form has one box for every feature', () => {
  expect(Object.values(FEATURE_GROUPS).flatMap(Object.keys).sort()).toEqual(FEATURE_KEYS.toSorted());
});

test('the next step is never an export while work is left, and only a clinic is asked for patients', () => {
  const few = fc.nat(2);
  const stage = fc.record({ count: few });
  const standings = fc
    .record({
      purpose: fc.constantFrom(...PURPOSES),
      toConfirm: few,
      mine: few,
      others: few,
      signed: few,
      masks: fc.record({ notBegun: stage, begun: stage, disputed: stage, complete: stage }),
    })
    .map(({ mine, others, signed, ...rest }): Standing => ({
      ...rest,
      photos: { all: 8, graded: signed },
      visits: { all: mine + others + signed, mine, signed },
      allows: () => true,
    }));
  fc.assert(
    fc.property(standings, (standing) => {
      const { purpose, toConfirm, visits, masks } = standing;
      const { step } = nextStep(standing);
      expect(step === 'confirm').toBe(purpose === 'screening' && toConfirm > 0);
      expect(step === 'reports').toBe(
        purpose === 'screening' && toConfirm === 0 && visits.signed === visits.all,
      );
      expect(step === 'masks').toBe(
        purpose === 'annotation' && masks.notBegun.count + masks.begun.count + masks.disputed.count === 0,
      );
    }),
    { numRuns: 500 },
  );
});

const size = { width: 1200, height: 1000 };
const found = { fovea: { x: 600, y: 500 }, disc: { x: 250, y: 480, diameter: 140 } };

test('a field is named after the landmark in its middle', () => {
  expect(centreOf({ ...size, ...found })).toBe('macula');
  expect(centreOf({ ...size, fovea: { x: 930, y: 520 }, disc: { ...found.disc, x: 580 } })).toBe('disc');
  expect(centreOf({ ...size, ...found, fovea: null })).toBeNull();
});

test('a drag moves only the landmark that it starts on, or places a missing one', () => {
  function drag(known: Landmarks, x: number, y: number) {
    const moves: unknown[] = [];
    const tool = landmarks(
      () => ({ ...size, ...known }),
      (...move) => moves.push(move),
    );
    const pointer = { pixel: 1, subtract: false, shift: false };
    tool.down({ ...pointer, x, y });
    tool.move({ ...pointer, x: -50, y: 300 });
    tool.up({ ...pointer, x: -50, y: 300 });
    return moves;
  }
  const end = { x: 0, y: 300 };
  expect(drag(found, 610, 505)).toEqual([['fovea', end]]);
  expect(drag(found, 300, 480)).toEqual([['disc', end]]);
  expect(drag(found, 900, 100)).toEqual([]);
  expect(drag({ ...found, disc: null }, 900, 100)).toEqual([['disc', end]]);
});

test('a figure that rounds to nothing has no sign', () => {
  expect([-0.0001, -0.01, 0].map((value) => figure(value))).toEqual(['0.000', '-0.010', '0.000']);
});
