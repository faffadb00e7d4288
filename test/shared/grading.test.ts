import fc from 'fast-check';
import { expect, test } from 'vitest';

import { referableProbability, referralReason, risk, suggestGrade } from '../../shared/grading.ts';
import { describeProgress, progressMeter } from '../../shared/progress.ts';
import { graded, notRetina as page, ungradable } from '../support/findings.ts';

test('a grade is referable exactly when its probability reaches the threshold', () => {
  const weights = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(weights, fc.integer({ min: 1, max: 99 }), (raw, percent) => {
      const chances = raw.map((w) => w / raw.reduce((a, b) => a + b));
      expect(suggestGrade(chances, percent / 100) >= 2).toBe(referableProbability(chances) >= percent / 100);
    }),
  );
});

test.each([0, 1, 2, 3, 4])('a confident %i is kept', (grade) => {
  expect(
    suggestGrade(
      [0, 1, 2, 3, 4].map((g) => (g === grade ? 0.8 : 0.05)),
      0.4,
    ),
  ).toBe(grade);
});

test('a photo that is barely referred is not called proliferative for that', () => {
  expect(suggestGrade([0.7, 0, 0.05, 0, 0.25], 0.28)).toBe(2);
});

test('a referable photo is called proliferative well below even odds', () => {
  expect([0.15, 0.25].map((chance) => suggestGrade([0, 0, 0.2, 0.8 - chance, chance], 0.28))).toEqual([3, 4]);
});

test('an ungradable photo is referred, however healthy it looks', () => {
  expect([ungradable, graded(2, 0.5), graded(1, 0.2), page].map(referralReason)).toEqual([
    'Ungradable',
    'Moderate retinopathy',
    false,
    null,
  ]);
});

test('the worklist puts every referral above every photo that is not', () => {
  const order = [
    graded(4, 0.5),
    graded(3, 1),
    graded(2, 0.9),
    graded(2, 0.4),
    ungradable,
    null,
    graded(0, 0.1, { attention: ['lesionsButMild'] }),
    graded(1, 0.3),
    graded(0, 0.3),
    page,
  ];
  expect(order.toReversed().sort((a, b) => risk(b) - risk(a))).toEqual(order);
});

test('time left follows the pace', () => {
  let now = 0;
  const meter = progressMeter(() => now);
  expect(describeProgress(meter(0, 100))).toBe('0 of 100');
  now = 6000;
  expect(describeProgress(meter(2, 100))).toBe('2 of 100, 5 min left');
});
