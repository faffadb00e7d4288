import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  asReferral,
  gradeConfusion,
  sensitivity,
  specificity,
} from '../../../electron/engine/learning/gradeScores.ts';
import * as masks from '../../../electron/engine/learning/maskScores.ts';
import { noCases, scorecard } from '../../../electron/engine/learning/scorecard.ts';
import {
  areaUnderRoc,
  calibrationError,
  estimate,
  meanOf,
  precisionRecall,
  quadraticKappa,
  thresholdKeeping,
} from '../../../electron/engine/learning/statistics.ts';
import { union } from '../../../shared/masks/mask.ts';
import { plotSvg } from '../../../electron/engine/formats/plotSvg.ts';
import { graded, notRetina, ungradable } from '../../support/findings.ts';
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
  const counts = masks.countMask(
    map,
    union(rectangle(0, 0, 2, 2, size), rectangle(0, 5, 2, 2, size)),
    size,
    true,
  );
  const two = [counts, counts];
  expect([masks.dice(two), masks.lesionsFound(two), masks.falseLesions(two)]).toEqual([0.5, 0.5, 1]);
  expect(masks.aupr(two)).toBeCloseTo(0.5 * 1 + 0.5 * (8 / 12));
  // At 0.9, 0.7 and 0.2.
  expect([0, 2, 7].map((i) => masks.detectionCurve(two)[i])).toEqual([
    [0, 0],
    [0, 0.5],
    [1, 1],
  ]);
  const none = [masks.countMask(map, new Uint32Array(), size, true)];
  expect([masks.aupr(none), masks.dice(none)]).toEqual([null, 0]);
});

test('kappa, precision and calibration match cases worked by hand', () => {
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
  const cases = [0.9, 0.9, 0.1, 0.1].map((chance, i) => ({ chance, truth: i === 0 }));
  expect(precisionRecall(cases)).toEqual([
    [1, 0.5],
    [1, 0.25],
  ]);
  expect(calibrationError(cases)).toBeCloseTo((0.4 + 0.1) / 2);
});

test('AUC is the share of pairs in which the positive scores higher, ties as half', () => {
  const chances = fc.array(fc.nat(5), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(chances, chances, (ill, well) => {
      const wins = sum(ill, (p) => sum(well, (n) => (Math.sign(p - n) + 1) / 2));
      const cases = [...ill, ...well].map((chance, i) => ({ chance, truth: i < ill.length }));
      expect(areaUnderRoc(cases)).toBeCloseTo(wins / ill.length / well.length);
    }),
  );
});

test('a threshold keeps the share asked for, and no higher one does', () => {
  fc.assert(
    fc.property(
      fc.array(fc.nat(50), { minLength: 1 }),
      fc.integer({ min: 1, max: 100 }),
      (chances, percent) => {
        const threshold = thresholdKeeping(percent / 100, chances);
        const kept = (level: number) => 100 * chances.filter((chance) => chance >= level).length;
        expect(kept(threshold)).toBeGreaterThanOrEqual(percent * chances.length);
        expect(kept(threshold + 1)).toBeLessThan(percent * chances.length);
      },
    ),
  );
});

test("an interval is near the textbook's, and copies of a patient's photo do not narrow it", () => {
  const patients = range(100).map((n) => ({ patient: String(n), ill: n < 50 }));
  const share = meanOf(({ ill }: { ill: boolean }) => ill);
  const once = estimate(patients, share);
  expect(once).toEqual({ value: 0.5, interval: [expect.closeTo(0.402, 1.5), expect.closeTo(0.598, 1.5)] });
  expect(estimate([...patients, ...patients, ...patients], share)).toEqual(once);
  expect(estimate(patients.slice(0, 2), share)).toEqual({ value: 1, interval: null });
});

test('an ungradable photo counts as referred, a retina that was not recognised as missed, and edema as referable', () => {
  const cases = [
    { truth: { grade: 3, edemaRisk: null }, findings: ungradable },
    { truth: { grade: 1, edemaRisk: 2 }, findings: notRetina },
    { truth: { grade: 0, edemaRisk: 0 }, findings: ungradable },
  ] as const;
  expect([sensitivity(cases), specificity(cases)]).toEqual([0.5, 0]);
  expect(cases.map((each) => asReferral(each).chance)).toEqual([1, 0, 1]);
  expect(gradeConfusion(cases).map((row) => row.indexOf(1))).toEqual([2, 0, -1, 2, -1]);
});

test('a scorecard has the figures and plots that its labels allow, and no others', () => {
  const grades = ([0, 0, 2, 3] as const).map((grade, n) => ({
    patient: String(n),
    truth: { grade, edemaRisk: 0 as const },
    findings: graded(n === 3 ? 2 : grade, n / 4, {
      edemaRisk: n === 0 ? 1 : 0,
      counts: { MA: n, HE: 0, EX: 0, SE: 0 },
    }),
  }));
  const { figures, plots } = scorecard({ ...noCases(), grades });
  expect(Object.fromEntries(figures.map(({ name, value }) => [name, value]))).toMatchObject({
    'Referable, AUC': 1,
    'Edema risk, accuracy': 0.75,
    'Edema risk and grade, joint accuracy': 0.5,
    'Microaneurysms, marks on a grade-0 photo': 0.5,
  });
  expect(figures.filter(({ name }) => /Dice|Glaucoma|Fovea/.test(name))).toEqual([]);
  expect(plots.map(({ title }) => title)).toEqual(['ROC', 'Precision and recall', 'Calibration']);
  expect(plotSvg({ ...plots[0], title: '<b>' })).toContain('&#60;b&#62;');
});
