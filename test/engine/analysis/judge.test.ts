import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contradictions } from '../../../electron/engine/analysis/attention.ts';
import { readAnswers } from '../../../electron/engine/analysis/judge.ts';
import { whichEye } from '../../../electron/engine/analysis/landmarks.ts';
import { measureLesions } from '../../../electron/engine/analysis/measures.ts';
import { settleOverlaps } from '../../../electron/engine/analysis/overlaps.ts';
import { BUNDLED_MODELS } from '../../../electron/engine/locations.ts';
import { LESION_MEASURES, measuresIn } from '../../../electron/engine/networks/features.ts';
import { readModelSet } from '../../../electron/engine/networks/modelSet.ts';
import { referableProbability, referralReason, suggestGrade } from '../../../shared/grading.ts';
import { byKey, LESIONS, type LesionClass } from '../../../shared/layers.ts';
import { graded } from '../../support/findings.ts';

const square = { left: 0, top: 0, side: 1000 };

test('whatever the head answers, the chances add up, and the grade, the edema risk and the referral agree', () => {
  const chance = fc.nat(100).map((n) => n / 100);
  fc.assert(
    fc.property(
      fc.array(chance, { minLength: 6, maxLength: 6 }),
      fc.integer({ min: 4, max: 49 }),
      (answers, percent) => {
        const { probabilities, edemaRisk } = readAnswers(answers);
        expect(Math.min(...probabilities)).toBeGreaterThanOrEqual(0);
        expect(probabilities.reduce((a, b) => a + b)).toBeCloseTo(1);
        const grade = suggestGrade(probabilities, percent / 100);
        expect(Boolean(referralReason(graded(grade, 0, { edemaRisk })))).toBe(grade >= 2);
        expect(referableProbability(probabilities)).toBeGreaterThan(answers[1] - 1e-9);
      },
    ),
  );
});

test('a further lesion never lowers a grade', () => {
  const lesion = fc
    .record({
      kind: fc.constantFrom(...LESIONS),
      x: fc.nat(990),
      y: fc.nat(990),
      area: fc.nat(900),
      confidence: fc.nat(10),
    })
    .map(({ kind, x, y, area, confidence }) => ({
      kind,
      area,
      confidence: confidence / 10,
      centre: { x, y },
      box: { x, y, width: 9, height: 9 },
    }));
  const landmarks = { disc: null, fovea: { x: 500, y: 500 } };
  fc.assert(
    fc.property(fc.array(lesion), lesion, (some, more) => {
      const [fewer, further] = [some, [...some, more]].map((all) => measureLesions(all, landmarks, square));
      expect(further.map((measure, i) => measure >= fewer[i])).toEqual(Array(LESION_MEASURES).fill(true));
    }),
  );
  const { rows, inputs } = readModelSet(BUNDLED_MODELS).heads.grade;
  for (const row of rows) expect(Math.min(...measuresIn(inputs, row))).toBeGreaterThanOrEqual(0);
});

test('a grade or edema risk that the masks contradict is flagged, but a stray mark is not', () => {
  const marks = (some: Partial<Record<LesionClass, number>>) => ({ MA: 0, HE: 0, EX: 0, SE: 0, ...some });
  const flags = (grade: 0 | 1 | 2, edemaRisk: 0 | 2, counts: ReturnType<typeof marks>) =>
    contradictions(grade, edemaRisk, counts, counts).join(' ');
  expect([
    flags(0, 0, marks({ MA: 1, HE: 1 })),
    flags(1, 0, marks({ MA: 9 })),
    flags(2, 2, marks({ EX: 9 })),
  ]).toEqual(['', '', '']);
  expect(flags(0, 0, marks({ EX: 9 }))).toBe('lesionsButMild exudatesButNoEdema');
  expect(flags(2, 2, marks({}))).toBe('edemaButNoExudate gradeButNoLesion');
});

test('a spot is one kind of lesion, and the disc is none', () => {
  const maps = byKey(LESIONS, () => ({ values: new Uint8Array(1e6), size: 1000, square }));
  const paint = (kind: LesionClass, x: number, side: number, level: number) => {
    for (let y = 0; y < side; y++) maps[kind].values.fill(level, y * 1000 + x, y * 1000 + x + side);
  };
  for (const [x, side, dot, blot] of [
    [0, 4, 250, 200],
    [100, 4, 200, 250],
    [200, 30, 250, 200],
  ]) {
    paint('MA', x, 3, dot);
    paint('HE', x, side, blot);
  }
  for (const x of [500, 700]) paint('EX', x, 5, 250);
  settleOverlaps(
    maps,
    byKey(LESIONS, () => 0.5),
    { x: 500, y: 0, diameter: 100 },
  );
  const kindsAt = (x: number) => LESIONS.filter((kind) => maps[kind].values[x] >= 128).join();
  expect([0, 100, 200, 500, 700].map(kindsAt)).toEqual(['MA', 'HE', 'HE', '', 'EX']);
});

test('the landmarks settle the eye where the network is unsure, and a conflict names none', () => {
  const marks = { disc: { x: 800, y: 500, diameter: 100 }, fovea: { x: 550, y: 520 } };
  const unseen = { ...marks, fovea: null };
  expect([
    whichEye(0.5, marks),
    whichEye(0.02, marks),
    whichEye(0.1, unseen),
    whichEye(0.5, unseen),
    whichEye(1, unseen),
  ]).toEqual(['right', null, 'left', null, 'right']);
});
