import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Findings } from '../../shared/findings.ts';
import { referralReason, risk } from '../../shared/grading.ts';
import type { Eye } from '../../shared/screening/eye.ts';
import { eyeFindings, modelOpinion } from '../../shared/screening/fields.ts';
import { graded, notRetina, ungradable } from '../support/findings.ts';

const clear = graded(0, 0.01, { maculaUnseen: false });
const grading = { grade: 0, edemaRisk: 0, probabilities: [], threshold: 0.3, attention: [] };
const offCentre = { ...ungradable, maculaUnseen: true, withPartner: grading } as Findings;
const blurred = { ...ungradable, maculaUnseen: false } as Findings;
const detached = graded(0, 0.01, {
  maculaUnseen: false,
  suspected: ['other_abnormality', 'retinal_detachment'],
  serious: ['other_abnormality', 'retinal_detachment'],
});
const doubt = graded(2, 0.35, { maculaUnseen: false });

test('an eye is passed only if a gradable field shows its macula, and no field is blurred or seriously abnormal', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(clear, offCentre, blurred, detached, notRetina), { minLength: 1 }),
      (fields) => {
        const passed = fields.includes(clear) && !fields.includes(blurred) && !fields.includes(detached);
        expect(referralReason(eyeFindings(fields)) === false).toBe(passed);
      },
    ),
  );
});

test("the other eye's macula clears nothing", () => {
  const opinion = (eye: 'left' | null) =>
    modelOpinion([
      { eye: 'right', prediction: { findings: clear } },
      { eye, prediction: { findings: offCentre } },
    ]);
  expect([opinion('left').referable, opinion(null).referable]).toEqual([true, true]);
});

test('nor does a field that is said to be of this eye, and looks like the other', () => {
  const referable = (partner: Eye, own: Eye | null) =>
    modelOpinion([
      { eye: 'left', prediction: { findings: { ...clear, eye: partner } as Findings } },
      { eye: 'left', prediction: { findings: { ...offCentre, eye: own } as Findings } },
    ]).referable;
  expect([referable('right', null), referable('right', 'left'), referable('left', 'right')]).toEqual([
    true,
    true,
    true,
  ]);
  expect([referable('left', null), referable('left', 'left')]).toEqual([false, false]);
});

test('a serious flag refers under its own name, is read before moderate retinopathy, and hides no grade', () => {
  expect(referralReason(detached)).toBe('Suspected retinal detachment');
  expect(risk(detached)).toBeGreaterThan(risk(graded(2, 0.9)));
  expect(referralReason(eyeFindings([clear, doubt, detached]))).toBe('Suspected retinal detachment');
  expect(referralReason(eyeFindings([detached, graded(2, 0.95)]))).toBe(
    'Suspected retinal detachment; Moderate retinopathy',
  );
});
