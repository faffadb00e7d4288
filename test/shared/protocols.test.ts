import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agree } from '../../shared/screening/agreement.ts';
import { ACUITIES, FEATURE_KEYS, type EyeRead, type Feature } from '../../shared/screening/eye.ts';
import { DEFAULT_OUTCOMES, outcomeOf } from '../../shared/screening/outcome.ts';
import { findingsOf, pathwayOf, PROTOCOL_NAMES, PROTOCOLS } from '../../shared/screening/protocols/index.ts';
import { PATHWAYS } from '../../shared/screening/protocols/protocol.ts';
import { gradesInBrief, scaleGrades } from '../../shared/screening/scale.ts';
import { describeEye } from '../../shared/screening/wording.ts';
import { eye, visitRead } from '../support/reads.ts';

const RECALL = 'Routine recall';
const SURVEILLANCE = 'Digital surveillance';
const SLIT_LAMP = 'Slit lamp examination';
const ROUTINE = 'Routine referral to the hospital eye service';
const URGENT = 'Urgent referral to the hospital eye service';
const poor = { view: 'ungradable' } as const;
const nhsOutcome = (...read: Parameters<typeof visitRead>) =>
  outcomeOf(visitRead(...read), 'nhs', DEFAULT_OUTCOMES).outcome;

test.for<[Feature[], Partial<EyeRead>, string, string]>([
  [[], {}, 'R0 M0 P0', RECALL],
  [['cottonWool'], {}, 'R0 M0 P0', RECALL],
  [['exudate'], {}, 'R0 M0 P0', RECALL],
  [['microaneurysm'], {}, 'R1 M0 P0', RECALL],
  [['haemorrhage', 'exudate', 'cottonWool'], {}, 'R1 M0 P0', RECALL],
  [['venousLoop'], {}, 'R1 M0 P0', RECALL],
  [['redNearFovea'], { acuity: '6/9' }, 'R1 M0 P0', RECALL],
  [['redNearFovea'], { acuity: '6/12' }, 'R1 M1 P0', ROUTINE],
  [['microaneurysm', 'exudateNearFovea'], {}, 'R1 M1 P0', ROUTINE],
  [['exudateGroup'], {}, 'R1 M1 P0', ROUTINE],
  [['beading'], {}, 'R2L M0 P0', SURVEILLANCE],
  [['blots'], {}, 'R2L M0 P0', SURVEILLANCE],
  [['irma'], {}, 'R2L M0 P0', SURVEILLANCE],
  [['haemorrhagesInPart'], {}, 'R2L M0 P0', SURVEILLANCE],
  [['blots', 'exudateNearFovea'], {}, 'R2L M1 P0', ROUTINE],
  [['beadingInTwo'], {}, 'R2H M0 P0', ROUTINE],
  [['haemorrhagesAllRound', 'blots'], {}, 'R2H M0 P0', ROUTINE],
  [['prominentIrma'], {}, 'R2H M0 P0', ROUTINE],
  [['newVessels'], {}, 'R3A M0 P0', URGENT],
  [['preretinal'], {}, 'R3A M0 P0', URGENT],
  [['fibrosis'], {}, 'R3A M0 P0', URGENT],
  [['stableTreated'], {}, 'R3S M0 P1', SURVEILLANCE],
  [['stableTreated', 'exudateGroup'], {}, 'R3S M1 P1', ROUTINE],
  [['stableTreated', 'newVessels'], {}, 'R3A M0 P1', URGENT],
  [['microaneurysm', 'laser'], {}, 'R1 M0 P1', SURVEILLANCE],
  [[], poor, 'U', SLIT_LAMP],
  [['haemorrhage'], poor, 'U', SLIT_LAMP],
  [['blots'], poor, 'U', SLIT_LAMP],
  [['exudateNearFovea'], poor, 'R1 M1', ROUTINE],
  [['preretinal'], poor, 'R3A', URGENT],
])('in England, %j with %j is %s: %s', ([features, rest, grades, outcome]) => {
  const read = eye({ features, ...rest });
  const onScale = scaleGrades(read, 'nhs');
  expect([onScale && gradesInBrief(onScale), nhsOutcome(read), nhsOutcome({}, read)]).toEqual([
    grades,
    outcome,
    outcome,
  ]);
  expect(describeEye(read, 'nhs')).toContain(grades === 'U' ? 'Ungradable' : `(${grades})`);
});

test('a sooner surveillance never takes the place of a referral, but brings it forward', () => {
  const table = { ...DEFAULT_OUTCOMES, r2l: { outcome: SURVEILLANCE, days: 60 } };
  const read = visitRead({ features: ['blots'] }, { features: ['beadingInTwo'] });
  expect(outcomeOf(read, 'nhs', table)).toMatchObject({ outcome: ROUTINE, days: 60 });
});

test("two reads agree if they give the same grades on their own protocol's scale", () => {
  const [dots, blood, blots] = (['microaneurysm', 'haemorrhage', 'blots'] as const).map((one) =>
    visitRead({ features: [one] }),
  );
  expect([agree(dots, blood, 'nhs'), agree(dots, blood, 'icdr'), agree(blood, blots, 'nhs')]).toEqual([
    true,
    false,
    false,
  ]);
});

test.for(PROTOCOL_NAMES)(
  'under %s, one more feature never weakens an outcome, and an unseen eye is never recalled',
  (protocol) => {
    const anyEye = fc.record({
      view: fc.constantFrom('gradable' as const, 'ungradable' as const),
      features: fc.subarray(FEATURE_KEYS, { maxLength: 3 }),
      acuity: fc.constantFrom(null, ...ACUITIES),
    });
    const rank = (right: Partial<EyeRead>) =>
      Math.min(
        ...outcomeOf(visitRead(right), protocol, DEFAULT_OUTCOMES).met.map((each) =>
          PATHWAYS.indexOf(pathwayOf(each)),
        ),
      );
    fc.assert(
      fc.property(anyEye, fc.constantFrom(...FEATURE_KEYS), (right, more) => {
        expect(rank({ ...right, features: [...right.features, more] })).toBeLessThanOrEqual(rank(right));
        if (right.view === 'ungradable')
          expect(rank(right)).toBeLessThanOrEqual(PATHWAYS.indexOf('examination'));
      }),
      { numRuns: 1000 },
    );
  },
);

test('no two protocols share the code of a rule, and each has one rule for recall', () => {
  const codes = PROTOCOL_NAMES.flatMap((name) => Object.keys(PROTOCOLS[name].rules));
  expect(new Set(codes).size).toBe(codes.length);
  for (const name of PROTOCOL_NAMES)
    expect(findingsOf(name).filter((each) => pathwayOf(each) === 'recall')).toHaveLength(1);
});
