// The international scale. Its outcomes are Redfree's own cautious defaults, since the scale sets none.
import { FEATURE_KEYS } from '../eye.ts';
import type { Protocol } from './protocol.ts';

export const ICDR = {
  name: 'International (ICDR)',
  features: FEATURE_KEYS.filter((feature) => feature !== 'haemorrhagesInPart' && feature !== 'stableTreated'),
  featureNames: {},
  scale: null,
  outcomeBy: 'soonest',
  rules: {
    severe: {
      name: 'Grade 3 or 4, or R3',
      when: ['grade 3', 'grade 4'],
      pathway: 'urgent',
      outcome: 'Urgent referral',
      days: 14,
    },
    maculopathy: {
      name: 'Edema risk 2, or M1',
      when: ['maculopathy'],
      pathway: 'referral',
      outcome: 'Referral',
      days: 30,
    },
    moderate: {
      name: 'Grade 2, R2, laser scars, or another disease that the grader refers',
      when: ['grade 2', 'R2', 'treated', 'otherCause'],
      pathway: 'referral',
      outcome: 'Referral',
      days: 90,
    },
    unseen: {
      name: 'An eye that is ungradable, or missing with no recorded reason',
      when: ['ungraded', 'missing'],
      pathway: 'examination',
      outcome: 'Examination or new photographs',
      days: 30,
    },
    routine: { name: 'Otherwise', when: [], pathway: 'recall', outcome: 'Routine recall', days: 365 },
  },
} as const satisfies Protocol;
