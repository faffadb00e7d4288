import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { byKey } from '../../../shared/layers.ts';
import { messageOf, Problem } from '../problem.ts';

/** Raise this when the code around the networks changes a result, so that old predictions are redone. */
const ANALYSIS_REVISION = 1;

/** For each task, the outputs that its network must have, in order, and the thresholds that it must give. */
const CONTRACTS = {
  field: {
    classes: ['disc', 'fovea', 'retina', 'gradable'],
    thresholds: ['disc', 'fovea', 'retina', 'gradable'],
  },
  vessels: { classes: ['VS'], thresholds: ['VS'] },
  lesions: { classes: ['MA', 'HE', 'EX', 'SE', 'OD'], thresholds: ['MA', 'HE', 'EX', 'SE', 'OD'] },
  grader: { classes: ['0', '1', '2', '3', '4'], thresholds: ['referable'] },
};

export type Task = keyof typeof CONTRACTS;
export const TASKS = Object.keys(CONTRACTS) as Task[];

const cardSchema = z.object({
  task: z.enum(TASKS),
  sha256: z.hash('sha256'),
  input: z.object({
    size: z.int().min(64).max(2048).multipleOf(64),
    normalise: z.enum(['plain', 'local-contrast']),
  }),
  classes: z.array(z.string()),
  thresholds: z.record(z.string(), z.number().gt(0).lt(1)),
  training: z.object({
    encoder: z.string(),
    steps: z.int().positive('the model is untrained'),
    data: z.array(z.object({ name: z.string(), credit: z.string(), terms: z.string() })).min(1),
  }),
  results: z.array(z.object({ metric: z.string(), data: z.string(), photos: z.int(), value: z.number() })),
});

export type Card = z.infer<typeof cardSchema>;

export interface ModelSet {
  folder: string;
  cards: Record<Task, Card>;
  /** Changes with anything that could change a result. */
  version: string;
}

function readCard(folder: string, task: Task): Card {
  const path = join(folder, task, 'card.json');
  try {
    const card = cardSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
    const { classes, thresholds } = CONTRACTS[task];
    if (card.classes.join() !== classes.join()) throw new Error(`its classes must be ${classes.join(', ')}`);
    const missing = thresholds.find((name) => !(name in card.thresholds));
    if (missing) throw new Error(`it has no threshold for ${missing}`);
    return card;
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Problem(`${path} is not a usable model card: ${cause}`);
  }
}

export function readModelSet(folder: string): ModelSet {
  const cards = byKey(TASKS, (task) => readCard(folder, task));
  const decisive = Object.values(cards).map(({ sha256, input, thresholds }) => [sha256, input, thresholds]);
  const digest = createHash('sha256')
    .update(JSON.stringify([ANALYSIS_REVISION, decisive]))
    .digest('hex');
  return { folder, cards, version: `m-${digest.slice(0, 10)}` };
}

/** Whether any of the named networks was trained or tuned on the file with this content hash. */
export function hasSeen({ folder }: ModelSet): (hash: string, tasks: Task[]) => boolean {
  const starts = byKey(
    TASKS,
    (task) => new Set(readFileSync(join(folder, task, 'seen.txt'), 'utf8').split(/\s+/)),
  );
  return (hash, tasks) => tasks.some((task) => starts[task].has(hash.slice(0, 12)));
}
