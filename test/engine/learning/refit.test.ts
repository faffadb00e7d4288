import { range, sum } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareGrades } from '../../../electron/engine/learning/comparison.ts';

import { fitLogistic } from '../../../electron/engine/learning/logistic.ts';
import { gradeAnswers } from '../../../electron/engine/learning/questions.ts';
import { refitHead } from '../../../electron/engine/learning/refit.ts';
import { isMeasure, measuresIn, widthOf } from '../../../electron/engine/networks/features.ts';
import { answersOf, flagLevels, sigmoid, type Head } from '../../../electron/engine/networks/heads.ts';
import type { Grade } from '../../../shared/grading.ts';
import { graded } from '../../support/findings.ts';

test('a logistic fit ends where its cost has no slope, or at a bound that the slope points past', () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const normal = randomNormal.source(randomLcg(seed))();
      const draw = (make: () => number) => Float32Array.from({ length: 30 }, make);
      const columns = range(4).map((j) => ({
        values: draw(normal),
        penalty: 1,
        prior: Math.abs(normal()),
        least: j % 2 ? 0 : undefined,
      }));
      const rows = {
        offsets: draw(() => 3 * normal()),
        targets: draw(() => Number(normal() > 0)),
        weights: draw(() => Math.abs(normal())),
      };
      const fitted = fitLogistic(columns, rows);
      const errors = rows.offsets.map(
        (offset, i) =>
          rows.weights[i] *
          (sigmoid(offset + sum(columns, ({ values }, j) => values[i] * fitted[j])) - rows.targets[i]),
      );
      columns.forEach(({ values, penalty, prior, least }, j) => {
        const slope = sum(errors, (error, i) => error * values[i]) + penalty * (fitted[j] - prior);
        expect(fitted[j]).toBeGreaterThanOrEqual(least ?? -Infinity);
        expect(fitted[j] === least ? -slope : Math.abs(slope)).toBeLessThan(0.05);
      });
    }),
  );
});

const inputs = { grader: 300, lesions: 15, encoder: 200 };
const FEATURES = widthOf(inputs);

test('a refitted head learns what its parent could not see, and more lesions still never lower a grade', () => {
  const normal = randomNormal.source(randomLcg(0.1))();
  const examples = range(160).map((n) => {
    const grade: Grade = n % 2 ? 2 : 0;
    // Forty features show the disease, and the lesion measures point the wrong way.
    const features = Float32Array.from(
      { length: FEATURES },
      (_, j) => normal() + (j < 40 ? grade / 2 : isMeasure(inputs, j) ? -grade : 0),
    );
    return { features, patient: String(n), answers: gradeAnswers({ grade, edemaRisk: null }) };
  });
  const parent = {
    classes: [],
    effects: {},
    inputs,
    rows: range(6).map(() => new Float32Array(FEATURES + 1).fill(0.001)),
    thresholds: { referable: 0.5 },
  };
  const { head } = refitHead('grade', parent, examples.slice(0, 120), []);
  const right = examples
    .slice(120)
    .filter(({ features, answers }) => Number(answersOf(head, features)[1] >= 0.5) === answers[1]);
  expect(right.length).toBeGreaterThanOrEqual(36);
  expect(Math.min(...measuresIn(inputs, head.rows[1]))).toBeGreaterThanOrEqual(0);
  // No photo had grade 3 or an edema risk.
  expect([2, 4].map((q) => head.rows[q])).toEqual([2, 4].map((q) => parent.rows[q]));
});

test.each<[string, number, (n: number, truth: Grade) => [Grade, Grade], RegExp]>([
  ['better, and as sensitive', 60, (n, truth) => [n % 3 ? truth : 0, truth], /^$/],
  [
    'better on one photo only',
    60,
    (n, truth) => [n === 1 ? 0 : truth, truth],
    /^It is not better beyond noise.$/,
  ],
  [
    'better, but misses an eye',
    60,
    (n, truth) => [2, n === 1 ? 0 : truth],
    /^Sensitivity .* fell from 1.000 to 0.967.$/,
  ],
  ['better, but still poor', 60, (n, truth) => [0, n % 5 < 2 ? truth : 0], /^It is not shown to be of use/],
  [
    'better, on too few',
    12,
    (_, truth) => [0, truth],
    /too few held-out photos: 12.*too few referable.*: 6, where 8/,
  ],
])('a model that is %s', (_, count, called, objections) => {
  const pairs = range(count).map((n) => {
    const truth = { grade: n % 2 ? 2 : 0, edemaRisk: null } as const;
    const [before, after] = called(n, truth.grade).map((grade) => ({ truth, findings: graded(grade) }));
    return { photoId: n, patient: String(n), before, after };
  });
  expect(compareGrades(pairs).objections.join(' ')).toMatch(objections);
});

const at = (...start: number[]) => Float32Array.from({ length: FEATURES }, (_, j) => start[j] ?? 0);

test("a withdrawn flag returns once a project's own cases have set its threshold", () => {
  const rows = range(2).map(() => new Float32Array(FEATURES + 1));
  const parent: Head = {
    classes: ['glaucoma', 'amd'],
    effects: { glaucoma: 'none', amd: 'none' },
    thresholds: { glaucoma: 0.4, amd: 0.4 },
    inputs,
    rows,
  };
  const examples = range(40).map((n) => ({
    patient: String(n),
    features: at(n % 2, n / 40),
    answers: [n % 2, Number(n === 0)],
  }));
  expect(flagLevels(parent)).toEqual({ glaucoma: Infinity, amd: Infinity });
  const levels = flagLevels(refitHead('diseases', parent, examples, []).head);
  expect(levels.glaucoma).toBeLessThanOrEqual(0.4);
  expect(levels.amd).toBe(Infinity);
});
