import { codesOf } from '../../words.ts';
import { FEATURES, type Feature } from '../eye.ts';
import { ICDR } from './icdr.ts';
import { NHS } from './nhs.ts';
import type { Pathway, Protocol, Rule } from './protocol.ts';

export type ProtocolName = 'icdr' | 'nhs';
export const PROTOCOLS: Record<ProtocolName, Protocol> = { icdr: ICDR, nhs: NHS };
export const PROTOCOL_NAMES = codesOf(PROTOCOLS);

/** The code of a row of an outcome table. */
export type Finding = keyof typeof ICDR.rules | keyof typeof NHS.rules;
export const RULES: Record<Finding, Rule> = { ...ICDR.rules, ...NHS.rules };
export const FINDING_KEYS = codesOf(RULES);

export const findingsOf = (protocol: ProtocolName): Finding[] =>
  FINDING_KEYS.filter((finding) => finding in PROTOCOLS[protocol].rules);

export const protocolOfFinding = (finding: Finding): ProtocolName =>
  PROTOCOL_NAMES.filter((protocol) => finding in PROTOCOLS[protocol].rules)[0];

export const pathwayOf = (finding: Finding): Pathway => RULES[finding].pathway;

export const recallOf = (protocol: ProtocolName): Finding =>
  findingsOf(protocol).filter((finding) => pathwayOf(finding) === 'recall')[0];

export const featureName = (feature: Feature, protocol: ProtocolName): string =>
  PROTOCOLS[protocol].featureNames[feature]?.name ?? FEATURES[feature].name;
