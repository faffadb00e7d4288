import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { doubtsAbout } from '../../renderer/screening/doubts.ts';
import { addDays } from '../../shared/calendar.ts';
import { GRADES } from '../../shared/grading.ts';
import {
  ACUITIES,
  FEATURE_KEYS,
  gradeEye,
  nhsGrade,
  type EyeRead,
  type Feature,
} from '../../shared/screening/eye.ts';
import { modelOpinion, nearestExudate, quadrantOf } from '../../shared/screening/fields.ts';
import { pairWithBookings, proposeGroups, type Loose } from '../../shared/screening/grouping.ts';
import { nameHints } from '../../shared/screening/nameHints.ts';
import { DEFAULT_OUTCOMES, outcomeOf, type VisitRead } from '../../shared/screening/outcome.ts';
import { describeEye } from '../../shared/screening/wording.ts';
import { eye, visitRead } from '../support/reads.ts';
import type { Findings } from '../../shared/findings.ts';
import { graded, ungradable } from '../support/findings.ts';

const anyEye = fc.record({
  view: fc.constantFrom('gradable', 'ungradable', 'missing'),
  features: fc.subarray(FEATURE_KEYS, { maxLength: 3 }),
  typedGrade: fc.constantFrom(null, null, ...GRADES),
  acuity: fc.constantFrom(null, ...ACUITIES),
});

describe('an eye', () => {
  test.each<[Feature[], number, number, string]>([
    [[], 0, 0, 'R0 M0'],
    [['microaneurysm'], 1, 0, 'R1 M0'],
    [['haemorrhage'], 2, 0, 'R1 M0'],
    [['cottonWool'], 2, 0, 'R0 M0'],
    [['microaneurysm', 'exudate'], 2, 1, 'R1 M0'],
    [['microaneurysm', 'exudateNearFovea'], 2, 2, 'R1 M1'],
    [['blots', 'exudateGroup'], 2, 1, 'R2 M1'],
    [['beading'], 2, 0, 'R2 M0'],
    [['beadingInTwo'], 3, 0, 'R2 M0'],
    [['haemorrhagesAllRound'], 3, 0, 'R2 M0'],
    [['prominentIrma'], 3, 0, 'R2 M0'],
    [['newVessels', 'laser'], 4, 0, 'R3 M0 P1'],
    [['preretinal'], 4, 0, 'R3 M0'],
    [['fibrosis'], 4, 0, 'R3 M0'],
    [['exudateNearFovea'], 2, 2, 'R1 M1'],
    [['exudateGroup'], 2, 1, 'R1 M1'],
  ])('with %j is grade %i, edema risk %i, %s', (features, grade, edemaRisk, nhs) => {
    const result = gradeEye(eye({ features }));
    expect([result.grade, result.edemaRisk, nhsGrade(result)]).toEqual([grade, edemaRisk, nhs]);
  });

  test('with a microaneurysm by the fovea is M1 only from 6/12', () => {
    expect(
      (['6/9', '6/12', null] as const).map(
        (acuity) => gradeEye(eye({ features: ['redNearFovea'], acuity })).m,
      ),
    ).toEqual([0, 1, 0]);
  });

  test('with a typed grade gets no NHS grade from it, and typing never lowers what is ticked', () => {
    expect(gradeEye(eye({ typedGrade: 2 }))).toMatchObject({ grade: 2, r: null, m: null, edemaRisk: null });
    expect(gradeEye(eye({ typedGrade: 0, features: ['newVessels'] })).grade).toBe(4);
  });

  test('with laser scars and little else has no grade, is never said to be free of retinopathy, and is referred', () => {
    for (const features of [['laser'], ['laser', 'microaneurysm']] as Feature[][]) {
      expect(nhsGrade(gradeEye(eye({ features })))).toBe('M0 P1');
      expect(describeEye(eye({ features, typedGrade: 0 }), 'icdr')).toMatch(
        /^Laser scars: treated retinopathy/,
      );
      expect(outcomeOf(visitRead({ features }), 'icdr', DEFAULT_OUTCOMES)).toMatchObject({
        met: ['moderate'],
        days: 90,
      });
    }
  });

  test('is never R0 with M1, nor R3 below grade 4', () => {
    fc.assert(
      fc.property(anyEye, (entered) => {
        const { r, m, grade } = gradeEye(eye(entered));
        return !(r === 0 && m === 1) && (r !== 3 || grade === 4);
      }),
    );
  });

  test('that is ungradable has a grade only if referable disease shows', () => {
    expect(describeEye(eye({ view: 'ungradable', typedGrade: 1 }), 'icdr')).toBe('Ungradable');
    expect(gradeEye(eye({ view: 'ungradable', features: ['newVessels'] }))).toMatchObject({
      grade: 4,
      r: 3,
      m: null,
    });
    expect(describeEye(eye(), 'icdr')).toBe('No diabetic retinopathy seen');
  });
});

describe('an outcome', () => {
  const days = (...args: Parameters<typeof visitRead>) =>
    outcomeOf(visitRead(...args), 'icdr', DEFAULT_OUTCOMES).days;

  test('is set by the worse eye', () => {
    expect([
      days({ typedGrade: 1 }),
      days({}, { typedGrade: 2 }),
      days({ features: ['exudateNearFovea'] }),
      days({ typedGrade: 2 }, { typedGrade: 3 }),
    ]).toEqual([365, 90, 30, 14]);
    expect([
      days({}, {}, { otherReferral: 'Glaucoma' }),
      days({ view: 'ungradable' }, { typedGrade: 2 }),
      days({ features: ['fibrosis'] }),
    ]).toEqual([90, 30, 14]);
    expect(addDays('2026-03-04', 30)).toBe('2026-04-03');
  });

  test('is never routine with an eye that is ungradable, or missing with no reason', () => {
    fc.assert(
      fc.property(
        anyEye,
        anyEye,
        (right, left) => days(right, left) < 365 || [right, left].every(({ view }) => view === 'gradable'),
      ),
    );
    const excused: Partial<EyeRead> = { view: 'missing', missingReason: 'Prosthesis' };
    expect([days(excused), days(excused, excused), days({ view: 'missing', missingReason: ' ' })]).toEqual([
      365, 30, 30,
    ]);
  });

  test('is never made routine by one more feature', () => {
    fc.assert(
      fc.property(
        anyEye,
        fc.constantFrom(...FEATURE_KEYS),
        (right, more) => days(right) === 365 || days({ ...right, features: [...right.features, more] }) < 365,
      ),
    );
  });
});

test('a healthy read is questioned if the model or an earlier read refers, or the macula is not shown', () => {
  const fields = (showsMacula: boolean) =>
    (['right', 'left'] as const).map((side) => ({ eye: side, showsMacula })) as Parameters<
      typeof doubtsAbout
    >[0]['fields'];
  const model = (referable: boolean) => ({
    grade: referable ? (2 as const) : (0 as const),
    referable,
    serious: [],
    attention: false,
    complete: true,
  });
  const doubts = (visit: Partial<Parameters<typeof doubtsAbout>[0]>, read: VisitRead) =>
    doubtsAbout(
      { fields: fields(true), model: null, status: 'first', provisional: null, ...visit },
      read,
      outcomeOf(read, 'icdr', DEFAULT_OUTCOMES),
    );
  const provisional = { ...outcomeOf(visitRead({ typedGrade: 4 }), 'icdr', DEFAULT_OUTCOMES), cause: '' };
  expect(
    ([0, 2, 3] as const).map((typedGrade) => doubts({ provisional }, visitRead({ typedGrade })).length),
  ).toEqual([1, 1, 0]);
  expect(doubts({ model: { ...model(true), serious: ['vein_occlusion'] } }, visitRead())).toEqual([
    'The model refers this visit. Suspected vein occlusion.',
  ]);
  expect(doubts({ fields: fields(true), model: model(false) }, visitRead())).toEqual([]);
  expect(doubts({ fields: fields(true), model: model(true) }, visitRead())).toEqual([
    expect.stringContaining('model'),
  ]);
  expect(doubts({ fields: fields(true), model: { ...model(false), attention: true } }, visitRead())).toEqual([
    expect.stringContaining('do not agree'),
  ]);
  expect(doubts({ fields: fields(false), model: null }, visitRead())).toEqual([
    expect.stringContaining('macula'),
    expect.stringContaining('macula'),
  ]);
  const unseen = { fields: fields(false), model: model(true) };
  expect(doubts(unseen, visitRead({ typedGrade: 2 }))).toEqual([
    expect.stringMatching(/^Left eye: you have entered nothing/),
  ]);
  expect(doubts(unseen, visitRead({ typedGrade: 2 }, { typedGrade: 0 }))).toEqual([]);
  expect(doubts({ model: { ...model(true), grade: 4 } }, visitRead({ typedGrade: 2 }))).toEqual([
    expect.stringContaining('urgent'),
  ]);
});

test('the disc tells the quadrants and the scale', () => {
  const marks = { disc: { x: 800, y: 500, diameter: 100 }, fovea: { x: 550, y: 520 } };
  expect([
    quadrantOf({ x: 0, y: 0 }, marks.disc, 'right'),
    quadrantOf({ x: 0, y: 900 }, marks.disc, 'left'),
  ]).toEqual(['Upper temporal', 'Lower nasal']);
  const exudate = (x: number) => ({
    kind: 'EX' as const,
    box: { x, y: 510, width: 20, height: 20 },
    centre: { x, y: 520 },
    area: 1,
    confidence: 1,
  });
  expect(nearestExudate([exudate(700), exudate(480)], marks)?.discDiameters).toBe(0.5);
});

describe('grouping', () => {
  test.each([
    ['15_left.jpeg', '15', 'left', null],
    ['images/1_r2.webp', '1', 'right', null],
    ['007 OD.jpg', '007', 'right', null],
    ['AB-12-OS-2026-03-04.png', 'AB-12', 'left', '2026-03-04'],
    ['Image_01L.jpg', 'Image_01', 'left', null],
    ['0042/20260304/OD/IMG_0001.JPG', '0042', 'right', '2026-03-04'],
    ['DCIM/100CANON/IMG_0001.JPG', null, null, null],
    ['IDRiD_01.jpg', null, null, null],
  ])('%s', (name, patient, side, date) => {
    expect(nameHints(name)).toMatchObject({ patient, eye: side, date });
  });

  const card = (...shots: [string, Loose['eye']][]) =>
    shots.map(([time, side], i) => ({
      id: i + 1,
      name: `IMG_${i}.JPG`,
      takenAt: `2026-03-04T09:${time}`,
      eye: side,
    }));

  test('a card is cut at pauses and where the eyes start over, and named only if the list has as many', () => {
    const groups = proposeGroups(
      card(
        ['00:00', 'right'],
        ['00:20', 'right'],
        ['01:00', 'left'],
        ['02:30', 'right'],
        ['03:00', null],
        ['10:00', 'left'],
      ),
    );
    expect(groups.map(({ photoIds }) => photoIds)).toEqual([[1, 2, 3], [4, 5], [6]]);
    const booked = ['a', 'b', 'c', 'd'].map((identifier) => ({
      identifier,
      date: '2026-03-04',
      name: null,
      time: null,
    }));
    expect(pairWithBookings(groups, booked.slice(0, 3)).map(({ patient }) => patient)).toEqual([
      'a',
      'b',
      'c',
    ]);
    expect(pairWithBookings(groups, booked).map(({ patient }) => patient)).toEqual([null, null, null]);
  });

  test('bookings are paired by their times, and not at all if the list is only alphabetical or the times tie', () => {
    const groups = proposeGroups(card(['00:00', null], ['15:00', null], ['30:00', null]));
    const paired = (...times: (string | null)[]) =>
      pairWithBookings(
        groups,
        ['Zed Abe', 'Ann Moe', 'Kit Roe'].map((name, i) => ({
          identifier: name,
          name,
          date: '2026-03-04',
          time: times[i],
        })),
      ).map(({ patient }) => patient);
    expect(paired('09:30', '09:00', '09:15')).toEqual(['Ann Moe', 'Kit Roe', 'Zed Abe']);
    expect(paired(null, null, null)).toEqual([null, null, null]);
    expect(paired('09:00', '09:00', '09:15')).toEqual([null, null, null]);
  });

  test("a folder is one patient's only if its photos were taken at one sitting", () => {
    const inFolder = (...shots: Parameters<typeof card>) =>
      proposeGroups(card(...shots).map((shot) => ({ ...shot, name: `Tuesday/${shot.name}` }))).map(
        ({ patient }) => patient,
      );
    expect(inFolder(['00:00', 'right'], ['00:30', 'left'], ['15:00', 'right'], ['15:30', 'left'])).toEqual([
      null,
      null,
    ]);
    expect(inFolder(['00:00', null], ['15:00', null], ['30:00', null])).toEqual([null, null, null]);
    expect(inFolder(['00:00', 'right'], ['00:30', 'right'], ['06:00', 'left'])).toEqual(['Tuesday']);
  });

  test('one number in two folders is two patients, unless the folders are only the eyes', () => {
    const patients = (...names: string[]) =>
      proposeGroups(names.map((name, id) => ({ id, name, takenAt: null, eye: null }))).map(
        ({ patient }) => patient,
      );
    expect(patients('Ann/1_left.jpg', 'Ann/1_right.jpg', 'Bob/1_left.jpg', 'Bob/2_left.jpg')).toEqual([
      'Ann_1',
      'Bob_1',
      '2',
    ]);
    expect(patients('left/15_left.jpg', 'right/15_right.jpg')).toEqual(['15']);
  });

  test("a batch's folder is not taken for a patient", () => {
    expect(
      proposeGroups(
        Array.from({ length: 9 }, (_, id) => ({
          id,
          name: `Tuesday/IMG_${id}.JPG`,
          takenAt: null,
          eye: null,
        })),
      ),
    ).toEqual([]);
  });
});

test('a clean field outweighs a doubt in the same eye, but not plain disease, an unseen field or the other eye', () => {
  const refers = (other: Findings, eye: 'left' | 'right' | null = 'left') =>
    modelOpinion([
      { eye: 'left', prediction: { findings: graded(0, 0.01) } },
      { eye, prediction: { findings: other } },
    ]).referable;
  expect(refers(graded(2, 0.4))).toBe(false);
  expect([graded(2, 0.55), graded(3, 0.4), ungradable].map((other) => refers(other))).toEqual([
    true,
    true,
    true,
  ]);
  expect([refers(graded(2, 0.4), 'right'), refers(graded(2, 0.4), null)]).toEqual([true, true]);
});
