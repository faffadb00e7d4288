// What a grading protocol is made of. Each protocol is data, and outcome.ts is the one piece of code that applies them.
import type { Grade } from '../../grading.ts';
import type { Feature } from '../eye.ts';

/** Where a patient goes next, most serious first. */
export const PATHWAYS = ['urgent', 'referral', 'examination', 'surveillance', 'recall'] as const;
export type Pathway = (typeof PATHWAYS)[number];

/** Something that a read says of an eye, or for `otherCause` of the visit. `signsIn` defines those that are not features. */
export type Sign =
  | Feature
  | `grade ${Grade}`
  | 'R2'
  | 'maculopathy'
  | 'treated'
  | 'poorView'
  | 'ungraded'
  | 'missing'
  | 'otherCause';

/** A row of the outcome table. A project can change its `outcome` and `days`. */
export interface Rule {
  name: string;
  /** Any one of these meets it. The rule for recall has none, and applies when no other does. */
  when: readonly Sign[];
  pathway: Pathway;
  outcome: string;
  days: number;
  /** What could not be checked against the protocol's published source. */
  unconfirmed?: string;
}

export interface Protocol {
  name: string;
  /** The features that its form offers. */
  features: readonly Feature[];
  /** Its own words for a feature, in full and for the form. */
  featureNames: Partial<Record<Feature, { name: string; brief: string }>>;
  /** Its grades, worst first, each with the features that imply it. Null is the international scale, on which a grade can be typed too. */
  scale: Record<string, readonly Feature[]> | null;
  /** Which of several rules names the outcome. The visit is always due on the soonest date of any. */
  outcomeBy: 'soonest' | 'mostSerious';
  /** Keyed by codes that no other protocol uses, so that a stored code tells its protocol. */
  rules: Record<string, Rule>;
}
