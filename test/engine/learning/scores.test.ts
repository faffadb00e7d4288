import { expect, test } from 'vitest';
import { areaUnderRoc, quadraticKappa, scoreGrades } from '../../../electron/engine/learning/gradeScores.ts';
import { countMask, scoreMasks } from '../../../electron/engine/learning/maskScores.ts';
import { union } from '../../../shared/masks/mask.ts';
import { rectangle } from '../../support/masks.ts';

test('mask scores match a case worked by hand', () => {
  const size = { width: 10, height: 10 };
  const values = new Uint8Array(100);
  // A true lesion at 0.8, a false one at 0.6, and a true one at 0.25, each of four pixels.
  for (const [start, level] of [
    [0, 204],
    [5, 153],
    [50, 64],
  ])
    for (const i of [0, 1, 10, 11]) values[start + i] = level;
  const map = { values, size: 10, square: { left: 0, top: 0, side: 10 }, threshold: 0.5 };
  const counts = countMask(map, union(rectangle(0, 0, 2, 2, size), rectangle(0, 5, 2, 2, size)), size, true);
  const scores = scoreMasks([counts, counts]);
  expect(scores).toMatchObject({
    photos: 2,
    dice: 0.5,
    lesions: 4,
    atThreshold: { sensitivity: 0.5, falsePerPhoto: 1 },
  });
  expect(scores.aupr).toBeCloseTo(0.5 * 1 + 0.5 * (8 / 12));
  expect(scores.curve.filter(({ threshold }) => [0.9, 0.7, 0.2].includes(threshold))).toEqual([
    { threshold: 0.9, sensitivity: 0, falsePerPhoto: 0 },
    { threshold: 0.7, sensitivity: 0.5, falsePerPhoto: 0 },
    { threshold: 0.2, sensitivity: 1, falsePerPhoto: 1 },
  ]);
  expect(scoreMasks([countMask(map, new Uint32Array(), size, true)])).toMatchObject({ aupr: null, dice: 0 });
});

test('kappa and AUC match cases worked by hand', () => {
  // Observed cost 4 + 1 + 1; by chance (3·2 + 3·3·4 + 2·3 + 2·3 + 3·3·4 + 3·2) / 8 = 12.
  expect(
    quadraticKappa([
      [2, 0, 1],
      [1, 1, 0],
      [0, 1, 2],
    ]),
  ).toBeCloseTo(1 - 6 / 12);
  expect(
    quadraticKappa([
      [3, 0],
      [0, 0],
    ]),
  ).toBeNull();
  expect(areaUnderRoc([0.9, 0.4], [0.4, 0.1])).toBe(0.875);
});

test('an ungradable photo counts as referred, and a retina that was not recognised as missed', () => {
  const seen = { referableProbability: 0.5, counts: { MA: 0, HE: 0, EX: 0, SE: 0 }, disc: null, fovea: null };
  const ungradable = { status: 'ungradable', reason: '', ...seen } as const;
  const scores = scoreGrades([
    { truth: 3, findings: ungradable },
    { truth: 2, findings: { status: 'not_retina', reason: '' } },
    { truth: 0, findings: ungradable },
  ]);
  expect(scores).toMatchObject({ photos: 3, ungraded: 3, sensitivity: 0.5, specificity: 0, kappa: null });
});
