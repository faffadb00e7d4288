// NHS England's diabetic eye screening. docs/protocols.md gives the sources, and what they did not confirm.
import { FEATURE_KEYS } from '../eye.ts';
import type { Protocol } from './protocol.ts';

/** A lone exudate or cotton wool spot is R0. One in the macula is maculopathy, which implies R1. */
const SCALE = {
  R3A: ['newVessels', 'preretinal', 'fibrosis'],
  R3S: ['stableTreated'],
  R2H: ['beadingInTwo', 'haemorrhagesAllRound', 'prominentIrma'],
  R2L: ['beading', 'blots', 'irma', 'haemorrhagesInPart', 'reduplication'],
  R1: ['microaneurysm', 'haemorrhage', 'venousLoop', 'redNearFovea', 'exudateNearFovea', 'exudateGroup'],
  R0: [],
} as const;

export const NHS = {
  name: 'NHS England',
  features: FEATURE_KEYS,
  featureNames: {
    blots: { name: '8 or more blot haemorrhages', brief: '8 or more blot haems' },
    irma: { name: 'IRMA, less than ETDRS photograph 8a', brief: 'IRMA, less than 8a' },
    prominentIrma: { name: 'IRMA, as in ETDRS photograph 8a or more', brief: 'IRMA, 8a or more' },
    fibrosis: { name: 'New or untreated preretinal fibrosis', brief: 'New preretinal fibrosis' },
  },
  scale: SCALE,
  outcomeBy: 'mostSerious',
  rules: {
    r3a: {
      name: 'R3A: active proliferative retinopathy',
      when: SCALE.R3A,
      pathway: 'urgent',
      outcome: 'Urgent referral to the hospital eye service',
      days: 14,
      unconfirmed: 'Its features come from the older grade R3.',
    },
    r2h: {
      name: 'R2H: pre-proliferative, higher risk',
      when: SCALE.R2H,
      pathway: 'referral',
      outcome: 'Routine referral to the hospital eye service',
      days: 91,
      unconfirmed: 'Its haemorrhages and IRMA are inferred from the limits of R2L.',
    },
    m1: {
      name: 'M1: maculopathy',
      when: ['maculopathy'],
      pathway: 'referral',
      outcome: 'Routine referral to the hospital eye service',
      days: 91,
      unconfirmed:
        'Its features come from an older table. Some programmes use surveillance with OCT instead.',
    },
    otherDisease: {
      name: 'Another disease that the grader refers',
      when: ['otherCause'],
      pathway: 'referral',
      outcome: 'Referral for another eye condition',
      days: 91,
      unconfirmed: "This row is Redfree's own. Use your local rule.",
    },
    slitLamp: {
      name: 'U: an eye that is ungradable, or missing with no recorded reason',
      when: ['poorView', 'missing'],
      pathway: 'examination',
      outcome: 'Slit lamp examination',
      days: 91,
    },
    r3s: {
      name: 'R3S: stable after treatment',
      when: SCALE.R3S,
      pathway: 'surveillance',
      outcome: 'Digital surveillance',
      days: 182,
      unconfirmed: 'Its features and its outcome.',
    },
    r2l: {
      name: 'R2L: pre-proliferative, lower risk',
      when: SCALE.R2L,
      pathway: 'surveillance',
      outcome: 'Digital surveillance',
      days: 182,
      unconfirmed: 'Whether venous reduplication still counts.',
    },
    p1: {
      name: 'P1: laser scars',
      when: ['laser'],
      pathway: 'surveillance',
      outcome: 'Digital surveillance',
      days: 182,
      unconfirmed: "This outcome is Redfree's own, since scars can hide how far the disease once went.",
    },
    recall: { name: 'R0 or R1, with M0', when: [], pathway: 'recall', outcome: 'Routine recall', days: 365 },
  },
} as const satisfies Protocol;
