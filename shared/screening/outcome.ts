// From a read to its outcome, by the rules of a protocol.
import { byKey } from '../layers.ts';
import { EYES, gradeEye, type Eye, type EyeRead } from './eye.ts';
import {
  FINDING_KEYS,
  findingsOf,
  pathwayOf,
  protocolOfFinding,
  PROTOCOLS,
  recallOf,
  RULES,
  type Finding,
  type ProtocolName,
} from './protocols/index.ts';
import { PATHWAYS, type Sign } from './protocols/protocol.ts';

export interface VisitRead {
  eyes: Record<Eye, EyeRead>;
  /** The cause, if the grader refers for something other than diabetic retinopathy. */
  otherReferral: string;
  note: string;
}

/** It has the rows of every protocol, so that a change of protocol loses no edit. */
export type OutcomeTable = Record<Finding, { outcome: string; days: number }>;

export const DEFAULT_OUTCOMES: OutcomeTable = byKey(FINDING_KEYS, (finding) => {
  const { outcome, days } = RULES[finding];
  return { outcome, days };
});

export interface Outcome {
  finding: Finding;
  outcome: string;
  days: number;
  /** Every row that the visit meets. */
  met: Finding[];
}

/** An arbitrator's choice of another row than the protocol gives. */
export interface Override {
  finding: Finding;
  reason: string;
}

export const isRoutine = ({ finding }: Pick<Outcome, 'finding'>): boolean => pathwayOf(finding) === 'recall';

/** Whether the patient goes to an eye clinic, and not back to the screening service's own camera. */
export const isSentOn = ({ finding }: Pick<Outcome, 'finding'>): boolean =>
  !['recall', 'surveillance'].includes(pathwayOf(finding));

export const isUrgent = ({ met }: Pick<Outcome, 'met'>): boolean =>
  met.some((finding) => pathwayOf(finding) === 'urgent');

const excused = ({ view, missingReason }: EyeRead): boolean =>
  view === 'missing' && missingReason.trim() !== '';

export function signsIn(eye: EyeRead): Sign[] {
  if (eye.view === 'missing') return excused(eye) ? [] : ['missing'];
  const { grade, r, m, laser } = gradeEye(eye);
  const signs: (Sign | false)[] = [
    ...eye.features,
    grade !== null && `grade ${grade}`,
    r === 2 && 'R2',
    m === 1 && 'maculopathy',
    laser && grade === null && 'treated',
    eye.view === 'ungradable' && 'poorView',
    eye.view === 'ungradable' && grade === null && 'ungraded',
  ];
  return signs.filter((sign) => sign !== false);
}

export const findingsFor = (signs: readonly Sign[], protocol: ProtocolName): Finding[] =>
  findingsOf(protocol).filter((finding) => RULES[finding].when.some((sign) => signs.includes(sign)));

export const findingsInEye = (eye: EyeRead, protocol: ProtocolName): Finding[] =>
  findingsFor(signsIn(eye), protocol);

/** What a read says of the visit, and of no photographed eye. */
export function signsOfVisit({ eyes, otherReferral }: VisitRead): Sign[] {
  const both = EYES.map((eye) => eyes[eye]);
  const unseen = both.every(excused) || both.some((eye) => signsIn(eye).includes('missing'));
  const signs: (Sign | false)[] = [otherReferral.trim() !== '' && 'otherCause', unseen && 'missing'];
  return signs.filter((sign) => sign !== false);
}

export function findingsMet(read: VisitRead, protocol: ProtocolName): Finding[] {
  const signs = [...EYES.flatMap((eye) => signsIn(read.eyes[eye])), ...signsOfVisit(read)];
  const met = findingsFor(signs, protocol);
  return met.length > 0 ? met : [recallOf(protocol)];
}

/** Routine recall is met only where no other row is, so no table can make a finding routine. */
export function outcomeFor(met: Finding[], table: OutcomeTable): Outcome {
  const [soonest] = met.toSorted((a, b) => table[a].days - table[b].days);
  const [mostSerious] = met.toSorted(
    (a, b) => PATHWAYS.indexOf(pathwayOf(a)) - PATHWAYS.indexOf(pathwayOf(b)),
  );
  const bySoonest = met.every((each) => PROTOCOLS[protocolOfFinding(each)].outcomeBy === 'soonest');
  const finding = bySoonest ? soonest : mostSerious;
  return { finding, outcome: table[finding].outcome, days: table[soonest].days, met };
}

export const outcomeOf = (read: VisitRead, protocol: ProtocolName, table: OutcomeTable): Outcome =>
  outcomeFor(findingsMet(read, protocol), table);

/** Anything that a second grader should see, referable or not. */
export function isAbnormal(read: VisitRead, protocol: ProtocolName): boolean {
  const remarkable = (eye: EyeRead): boolean =>
    Boolean(gradeEye(eye).grade) || eye.features.length + eye.diseases.length > 0;
  return (
    !isRoutine({ finding: findingsMet(read, protocol)[0] }) || EYES.some((eye) => remarkable(read.eyes[eye]))
  );
}
