// From a visit's signatures to its state: who reads next, what they may see, and which read is final.
import { samePerson } from '../people.ts';
import { agree, combine } from './agreement.ts';
import type { Eye } from './eye.ts';
import type { Outcome, VisitRead } from './outcome.ts';
import type { ProtocolName } from './protocols/index.ts';

export type Stage = 'first' | 'second' | 'arbitration';

export interface Signature {
  id: number;
  grader: string;
  stage: Stage;
  read: VisitRead;
  protocol: ProtocolName;
  /** Why an arbitrator chose another outcome than the protocol gives. */
  override: string | null;
  /** From the project's outcome table at the time of signing, so that editing the table changes no signed report. */
  outcome: Outcome;
  /** Fixed when a first read is signed, so that a later change of policy does not affect it. */
  needsSecond: boolean;
  /** The visit's photos and their eyes at signing, as `fieldsKey` writes them. The read is valid only for those. */
  fields: string;
  modelVisible: boolean;
  model: string | null;
  madeAt: string;
  takenBack: boolean;
}

export interface Standing {
  /** The stage that the visit waits for, or `signed`. */
  status: Stage | 'signed';
  /** The latest first read, and the signatures that followed it. Overriding a signed outcome adds an arbitration. */
  round: Signature[];
  /** Where two readers agree it is the first's signature, with the findings and notes of both. */
  final: Signature | null;
}

export function fieldsKey(fields: readonly { id: number; eye: Eye | null }[]): string {
  return fields.map(({ id, eye }) => `${id} ${eye ?? ''}`).join();
}

export function fieldsIn(key: string): { id: number; eye: Eye | null }[] {
  return key.split(',').map((field) => {
    const [id, eye] = field.split(' ');
    return { id: Number(id), eye: eye === 'left' || eye === 'right' ? eye : null };
  });
}

const UNREAD: Standing = { status: 'first', round: [], final: null };

/**
 * `signatures` are oldest first, and `fields` is the visit as it is now. `lastOnPhotos` is the id of the last signature on
 * any of those photos: a later one, made while a photo was in another visit, supersedes this visit's reads.
 */
export function standingOf(signatures: readonly Signature[], fields: string, lastOnPhotos = 0): Standing {
  const kept = signatures.filter(({ takenBack }) => !takenBack);
  const start = kept.findLastIndex(({ stage }) => stage === 'first');
  const round = start < 0 ? [] : kept.slice(start);
  const first = round.at(0);
  const second = round.find(({ stage }) => stage === 'second');
  const arbitration = round.findLast(({ stage }) => stage === 'arbitration');
  if (first?.fields !== fields || round.every(({ id }) => id < lastOnPhotos)) return UNREAD;
  if (arbitration) return { status: 'signed', round, final: arbitration };
  if (!first.needsSecond) return { status: 'signed', round, final: first };
  if (!second) {
    // Signing a second read reveals the first to everyone, so after its withdrawal no blind second read is possible.
    const revealed = signatures.some(({ id, stage }) => stage === 'second' && id > first.id);
    return revealed ? UNREAD : { status: 'second', round, final: null };
  }
  if (!agree(first.read, second.read, first.protocol)) return { status: 'arbitration', round, final: null };
  return { status: 'signed', round, final: { ...first, read: combine(first.read, second.read) } };
}

/** What this grader's signature would be. A first read of a visit that has one amends it, and starts a new round. */
export function stageFor({ status, round }: Standing, grader: string | null): Stage | null {
  const involved = round.some((signature) => samePerson(signature.grader, grader));
  if (status === 'second') return involved ? 'first' : 'second';
  if (status === 'arbitration') return involved ? null : 'arbitration';
  return 'first';
}

/** A second read is blind: until it is signed, the first is shown only to its author. */
export function visibleTo(standing: Standing, grader: string | null): Signature[] {
  return stageFor(standing, grader) === 'second' ? [] : standing.round;
}

/** A round of reads keeps the protocol of its first, so that they can be compared. `current` is the project's. */
export function protocolFor(standing: Standing, grader: string | null, current: ProtocolName): ProtocolName {
  return stageFor(standing, grader) === 'first' ? current : standing.round[0].protocol;
}

/** Whether the visit is signed, and this person is independent enough to override it: nobody may undo their own second opinion. */
export function mayOverride({ final, round }: Standing, grader: string | null): boolean {
  const wasReader = round.some((each) => each.stage !== 'arbitration' && samePerson(each.grader, grader));
  return final !== null && !(wasReader && round[0].needsSecond);
}

/** What an arbitrator has decided, only an arbitrator amends. */
export const needsArbitrator = ({ status, final }: Standing): boolean =>
  status === 'arbitration' || final?.stage === 'arbitration';
