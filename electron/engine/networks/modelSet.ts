import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { byKey } from '../../../shared/layers.ts';
import { HEADS, NETWORKS, TASKS, type HeadTask, type Task } from '../../../shared/models.ts';
import { readCard, unusable, type Card, type Cards } from './cards.ts';
import { readHead, type Head } from './heads.ts';

/** Raise this when the code around the networks changes a result, so that old predictions are redone. */
const ANALYSIS_REVISION = 2;
/** How much of a file's hash `seen.txt` keeps. */
const SEEN_LENGTH = 12;

/** A model for every task. */
export interface ModelSet {
  folders: Record<Task, string>;
  cards: Cards;
  heads: Record<HeadTask, Head>;
  /** Changes with anything that could change a result. */
  version: string;
  /** The same without the heads. Sets that share it see a photo alike, and differ only in what they conclude. */
  networks: string;
}

function digestOf(cards: readonly Card[]): string {
  const decisive = cards.map((card) => [card.sha256, 'input' in card && card.input, card.thresholds]);
  return hash('sha256', JSON.stringify([ANALYSIS_REVISION, decisive])).slice(0, 10);
}

export function assembleModelSet(folders: Record<Task, string>): ModelSet {
  const cards = byKey(TASKS, (task) => readCard(folders[task], task)) as Cards;
  const foreign = HEADS.find((task) => cards[task].grader !== cards.grader.sha256);
  if (foreign) throw unusable(folders[foreign], 'it was fitted to another grader');
  for (const task of TASKS) readSeen(folders[task]);
  return {
    folders,
    cards,
    heads: byKey(HEADS, (task) => readHead(folders[task], cards[task])),
    version: `m-${digestOf(TASKS.map((task) => cards[task]))}`,
    networks: digestOf(NETWORKS.map((task) => cards[task])),
  };
}

/** From a folder that holds a folder for each task. */
export function readModelSet(folder: string): ModelSet {
  return assembleModelSet(byKey(TASKS, (task) => join(folder, task)));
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
  const seen = byKey(TASKS, (task) => new Set(readSeen(folders[task])));
  return (contentHash, tasks) => tasks.some((task) => seen[task].has(seenKey(contentHash)));
}
