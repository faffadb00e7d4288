import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { byKey } from '../../../shared/layers.ts';
import {
  entriesByTask,
  HEADS,
  mapByTask,
  TASKS,
  type ByTask,
  type HeadTask,
  type Task,
} from '../../../shared/models.ts';
import { Problem } from '../problem.ts';
import { readCard, unusable, type Card, type Cards, type HeadCard } from './cards.ts';
import { LESION_MEASURES } from './features.ts';
import { readHead, type Head } from './heads.ts';

/** Raise this when the code around the networks changes a result, so that old predictions are redone. */
const ANALYSIS_REVISION = 3;
/** How much of a file's hash `seen.txt` keeps. */
const SEEN_LENGTH = 12;

export interface ModelSet {
  folders: ByTask<string>;
  cards: Cards;
  heads: Record<HeadTask, Head>;
  /** Changes with anything that could change a result. */
  version: string;
  /** Like `version`, but without the heads. Sets that share it extract the same features and masks from a photo. */
  networks: string;
}

function digestOf(cards: readonly Card[]): string {
  const decisive = cards.map((card) => [
    card.sha256,
    'input' in card ? card.input : card.effects,
    card.classes,
    card.thresholds,
  ]);
  return hash('sha256', JSON.stringify([ANALYSIS_REVISION, decisive])).slice(0, 10);
}

function whyMisfit({ grader, encoder, inputs }: HeadCard, cards: Cards): string | null {
  if (grader !== cards.grader.sha256) return 'it was fitted to another grader';
  if (encoder !== cards.encoder?.sha256) return 'it was fitted to another encoder';
  const known = inputs.lesions === LESION_MEASURES && (inputs.encoder === 0) === (encoder === undefined);
  return known && isDeepStrictEqual(inputs, cards.grade.inputs)
    ? null
    : 'it reads features that these networks do not give';
}

export function assembleModelSet(folders: ByTask<string>): ModelSet {
  const cards = mapByTask(folders, readCard) as Cards;
  for (const task of HEADS) {
    const fault = whyMisfit(cards[task], cards);
    if (fault) throw unusable(folders[task], fault);
  }
  mapByTask(folders, readSeen);
  const all = entriesByTask<Card>(cards).map(([, card]) => card);
  return {
    folders,
    cards,
    heads: byKey(HEADS, (task) => readHead(folders[task], cards[task])),
    version: `m-${digestOf(all)}`,
    networks: digestOf(all.filter((card) => 'input' in card)),
  };
}

/** From a folder that holds a folder for each task. */
export function readModelSet(folder: string): ModelSet {
  const { encoder, layers, ...others } = byKey(TASKS, (task) => join(folder, task));
  if (!existsSync(others.grade))
    throw new Problem(`${folder} holds no models. Choose a folder that Redfree exported them into.`);
  const grade = readCard(others.grade, 'grade') as HeadCard;
  return assembleModelSet({
    ...others,
    ...(grade.encoder && { encoder }),
    ...(existsSync(layers) && { layers }),
  });
}

/** The folder and the card of a model that the set must have. */
export function partOf<T extends Task>(
  { folders, cards }: ModelSet,
  task: T,
): [string, NonNullable<Cards[T]>] {
  const folder = folders[task];
  const card = cards[task];
  if (!folder || !card) throw new Error(`These models have none for ${task}.`);
  return [folder, card];
}

export const seenKey = (contentHash: string): string => contentHash.slice(0, SEEN_LENGTH);

export function readSeen(folder: string): string[] {
  try {
    const keys = readFileSync(join(folder, 'seen.txt'), 'utf8').split(/\s+/).filter(Boolean);
    if (!keys.every((key) => /^[\da-f]{12}$/.test(key)))
      throw new Error('its seen.txt is not a list of hashes');
    return keys;
  } catch (error) {
    throw unusable(folder, error);
  }
}

/** Whether any of the named models, or an ancestor of one, was trained or tuned on the file with this content hash. */
export function hasSeen({ folders }: ModelSet): (contentHash: string, tasks: readonly Task[]) => boolean {
  const seen = mapByTask(folders, (folder) => new Set(readSeen(folder)));
  return (contentHash, tasks) => tasks.some((task) => seen[task]?.has(seenKey(contentHash)));
}
