import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareDiseases, compareGrades } from '../../../electron/engine/learning/comparison.ts';
import { contradictionIn } from '../../../electron/engine/learning/contradictions.ts';
import { lostHealthyEyes, lostSpecificity } from '../../../electron/engine/learning/objections.ts';
import { compareReferrals } from '../../../electron/engine/learning/referralComparison.ts';
import type { Grade } from '../../../shared/grading.ts';
import type { Referral } from '../../../shared/training.ts';
import { graded } from '../../support/findings.ts';

const row = (before: number | null, after: number | null) => ({ name: 'It', before, after });

test('a grader with a better kappa is refused if it refers more healthy eyes, and catches no more disease', () => {
  const pairs = range(100).map((n) => {
    const truth = { grade: n % 2 ? 4 : 0, edemaRisk: null } as const;
    const called: Grade[] = n % 2 ? [2, 4] : [0, n % 10 ? 0 : 2];
    const [before, after] = called.map((grade) => ({ truth, findings: graded(grade) }));
    return { photoId: n, patient: String(n), before, after };
  });
  expect(compareGrades(pairs).objections).toEqual(['Specificity fell from 1.000 to 0.800.']);
});

test('a head that ranks a disease better is refused if it flags every eye', () => {
  const thresholds = { glaucoma: 0.5, amd: 0.5, myopia: 0.5 };
  const pairs = range(60).map((n) => {
    const chances = [n % 4 === 2 ? 0.1 : 0.6, n % 2 ? 0.9 : 0.6];
    const [before, after] = chances.map((chance) => ({
      truth: [n % 2, null, null],
      chances: [chance, 0, 0],
      thresholds,
    }));
    return { photoId: n, patient: String(n), before, after };
  });
  expect(compareDiseases(pairs).objections).toEqual(['Glaucoma, specificity fell from 0.500 to 0.000.']);
});

test.each([
  ['a slight fall', row(0.9, 0.88), row(0.9, 0.9), 0],
  ['a fall that buys more sensitivity', row(1, 0.85), row(0.4, 0.92), 0],
  ['a fall that buys less', row(1, 0.85), row(0.85, 0.92), 1],
  ['a fall to referring half of the healthy', row(1, 0.5), row(0, 1), 1],
  ['a rise from nothing', row(0, 0.5), row(1, 1), 0],
])('specificity on the held-out photos: %s', (_, specificity, sensitivity, count) => {
  expect(lostSpecificity(specificity, sensitivity)).toHaveLength(count);
});

test('healthy reference eyes object to a large loss, to a poor share whatever the parent did, and to their own absence', () => {
  expect([row(0.96, 0.88), row(0.96, 0.8), row(0, 0), row(null, null)].map(lostHealthyEyes)).toEqual([
    [],
    ['It fell from 0.960 to 0.800.'],
    ['It is 0.000, where 0.6 is needed.'],
    [expect.stringMatching(/could not be checked on healthy eyes/)],
  ]);
});

test('labels that follow the model are never called reversed, and their mirror image always is', () => {
  fc.assert(
    fc.property(
      fc.nat(),
      fc.integer({ min: 20, max: 200 }),
      fc.double({ min: 0.01, max: 1, noNaN: true }),
      (seed, count, gain) => {
        const random = randomLcg(seed);
        // A camera that lowers every chance, however far, keeps their order.
        const photos = range(count).map((n) => ({
          label: n % 5,
          chance: (gain * ((n % 5) + 2 * random())) / 6,
          differs: false,
        }));
        const mirrored = photos.map((photo) => ({ ...photo, label: 4 - photo.label }));
        expect(contradictionIn('grade', photos)).toEqual([]);
        expect(contradictionIn('grade', mirrored)).toMatchObject([{ kind: 'reversed', photos: count }]);
        expect(contradictionIn('grade', mirrored.slice(0, 19))).toEqual([]);
      },
    ),
  );
});

test('labels that differ from the model on two photos in five are called widespread, even if all are alike', () => {
  const photos = (differing: number) =>
    range(50).map((n) => ({ label: 0, chance: n / 50, differs: n < differing }));
  expect(contradictionIn('amd', photos(19))).toEqual([]);
  expect(contradictionIn('amd', photos(20))).toEqual([
    { about: 'amd', kind: 'widespread', photos: 50, differing: 20 },
  ]);
});

test.each<[string, Referral | null, Referral, Referral, RegExp]>([
  ['loses referable eyes', 'referable', 'referable', 'notReferred', /no longer refer 3 of 3/],
  [
    'loses ungradable photos that nobody has graded',
    null,
    'ungradable',
    'notReferred',
    /no longer refer 3 of 3/,
  ],
  ['drops referrals that a person has cleared', 'notReferred', 'referable', 'notReferred', /^$/],
  ['grades what was ungradable, and refers it', null, 'ungradable', 'referable', /^$/],
  ['finds disease that a person saw', 'referable', 'notReferred', 'referable', /^$/],
  ['calls clear photos ungradable', null, 'notReferred', 'ungradable', /would refer 3 of 13/],
])('new masks: a child that %s', (_, label, before, after, objection) => {
  const changed = range(3).map((photoId) => ({ photoId, label, before, after }));
  const same = range(3, 13).map(
    (photoId) => ({ photoId, label: null, before: 'notReferred', after: 'notReferred' }) as const,
  );
  const { referrals, objections } = compareReferrals([...changed, ...same]);
  expect(referrals).toEqual({ photos: 13, changed });
  expect(objections.join(' ')).toMatch(objection);
});
