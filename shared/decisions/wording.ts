import type { DecisionState, PassedOver, Reason } from './decide.ts';

export const STATE_NAMES: Record<DecisionState, string> = {
  final: 'Final',
  inProgress: 'In progress',
  disputed: 'Disputed',
  outOfDate: 'Out of date',
  none: 'None',
};

const REASON_TEXTS: Record<Reason, string> = {
  notApproved: 'not approved',
  corrected: 'a person corrected it later',
  overruled: 'a consensus or an arbitration decided otherwise',
  disputed: 'it differs from other work on the photo or from a later import',
  beingRevised: 'a later change to it is not approved yet',
  outOfDate: 'the work that it settled has changed since',
  awaitsRuling: 'the consensus or arbitration must be made again',
  madeFromNothing: 'there was no other work for it to settle',
  secondObserver: 'a second observer is kept for comparison only',
  awaitsSecondRead: 'the visit awaits its second read',
  awaitsArbitration: 'the visit awaits arbitration',
  photosChanged: 'the visit was signed, but must be read again',
  replacedBySignature: 'the same person signed the visit later with another grade',
  ungradable: 'ungradable, so there is no grade to use',
  treated: 'laser scars hide the grade',
};

export const describeReason = (reason: Reason): string => REASON_TEXTS[reason];

export const describePassedOver = ({ author, reason }: PassedOver): string =>
  `${author}: ${REASON_TEXTS[reason]}`;
