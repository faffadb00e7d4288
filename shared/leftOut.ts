// The saved work that a training run, a score or a study did not use, and why.
import { REASONS, type Reason } from './decisions/decide.ts';
import { describeReason } from './decisions/wording.ts';
import type { LayerTable } from './layers.ts';

const LABELS: Partial<Record<string, string>> = {
  grade: 'Grade',
  diseases: 'Other diseases',
  quality: 'Image quality',
  disc: 'Disc centre',
  fovea: 'Fovea',
};

/** One of the labels above, or a layer's code. */
export type Work = string;

export const worksIn = (table: LayerTable): Work[] => Object.keys({ ...LABELS, ...table });
export const workName = (work: Work, table: LayerTable): string =>
  work in table ? table[work].name : (LABELS[work] ?? work);

/** Reasons why work that is in force may still go unused. */
const UNUSED_REASONS = ['unreadable', 'methodFailed', 'bothSides', 'modelInView', 'markedAgain'] as const;
export type UnusedReason = (typeof UNUSED_REASONS)[number];
export const LEFT_OUT_REASONS = [...REASONS, ...UNUSED_REASONS] as const;

const UNUSED_TEXTS: Record<UnusedReason, string> = {
  unreadable: 'the photo cannot be read, or shows no retina',
  methodFailed: 'the method could not read the photo',
  bothSides: 'its patient or picture is among both the training and the held-out photos',
  modelInView: 'it was made with the model’s answer in view, and there are enough blind labels to score on',
  markedAgain: 'someone else marked it later',
};

export interface LeftOut {
  photoId: number;
  work: Work;
  author: string;
  reason: Reason | UnusedReason;
}

/** Names are added for showing, and are never stored. */
export type NamedLeftOut = LeftOut & { name: string };

const isUnused = (reason: LeftOut['reason']): reason is UnusedReason => reason in UNUSED_TEXTS;

export const describeLeftOut = (reason: LeftOut['reason']): string =>
  isUnused(reason) ? UNUSED_TEXTS[reason] : describeReason(reason);

/** A sentence for each reason. They name no photo and no person, so they are safe in a log. */
export function countLeftOut(leftOut: readonly LeftOut[]): string[] {
  return [...new Set(leftOut.map(({ reason }) => reason))].map((reason) => {
    const { size } = new Set(leftOut.filter((each) => each.reason === reason).map(({ photoId }) => photoId));
    return `Work on ${size} ${size === 1 ? 'photo' : 'photos'} was left out: ${describeLeftOut(reason)}.`;
  });
}
