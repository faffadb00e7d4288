import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LESIONS } from '../../../shared/layers.ts';
import { HEADS, NETWORKS, type HeadTask, type NetworkTask, type Task } from '../../../shared/models.ts';
import { DISEASE_KEYS } from '../../../shared/screening/eye.ts';
import { messageOf, Problem } from '../problem.ts';

/** For each task, the outputs that its model must have, in order, and the thresholds that it must give. */
const CONTRACTS: Record<Task, Record<'classes' | 'thresholds', readonly string[]>> = {
  field: {
    classes: ['disc', 'fovea', 'retina', 'gradable', 'quality', 'right-eye'],
    thresholds: ['disc', 'fovea', 'retina', 'gradable'],
  },
  disc: { classes: ['OD'], thresholds: ['OD'] },
  vessels: { classes: ['VS'], thresholds: ['VS'] },
  lesions: { classes: LESIONS, thresholds: LESIONS },
  grader: { classes: ['features'], thresholds: [] },
  grade: {
    classes: ['grade-1', 'grade-2', 'grade-3', 'grade-4', 'edema-1', 'edema-2'],
    thresholds: ['referable'],
  },
  diseases: { classes: DISEASE_KEYS, thresholds: DISEASE_KEYS },
};

const common = z.object({
  sha256: z.hash('sha256'),
  classes: z.array(z.string()),
  thresholds: z.record(z.string(), z.number().gt(0).lt(1)),
  training: z.object({
    encoder: z.string(),
    steps: z.int().positive('the model is untrained'),
    data: z.array(z.object({ name: z.string(), credit: z.string(), terms: z.string() })).min(1),
  }),
  results: z.array(
    z.object({
      name: z.string(),
      data: z.string(),
      photos: z.int(),
      value: z.number(),
      interval: z.tuple([z.number(), z.number()]).nullable(),
    }),
  ),
});

const networkCard = common.extend({
  task: z.enum(NETWORKS),
  input: z.object({
    size: z.int().min(64).max(2048).multipleOf(64),
    normalise: z.enum(['plain', 'local-contrast', 'equalised-grey']),
  }),
});

const headCard = common.extend({
  task: z.enum(HEADS),
  /** The weights of the grader whose features it reads. */
  grader: z.hash('sha256'),
});

export type NetworkCard = z.infer<typeof networkCard>;
export type HeadCard = z.infer<typeof headCard>;
export type Card = NetworkCard | HeadCard;
export type Cards = Record<NetworkTask, NetworkCard> & Record<HeadTask, HeadCard>;

/** Advice often follows these messages. */
const asSentence = (cause: string): string => cause.replace(/\.?$/, '.');

export function readCard(folder: string, task: Task): Card {
  const path = join(folder, 'card.json');
  try {
    const card = z
      .discriminatedUnion('task', [networkCard, headCard])
      .parse(JSON.parse(readFileSync(path, 'utf8')));
    const { classes, thresholds } = CONTRACTS[task];
    if (card.task !== task) throw new Error(`it is for ${card.task}, not ${task}`);
    if (card.classes.join() !== classes.join()) throw new Error(`its classes must be ${classes.join(', ')}`);
    const missing = thresholds.find((name) => !(name in card.thresholds));
    if (missing) throw new Error(`it has no threshold for ${missing}`);
    return card;
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Problem(`${path} is not a usable model card: ${asSentence(cause)}`);
  }
}

export function unusable(folder: string, error: unknown): Problem {
  return new Problem(`The model in ${folder} cannot be used: ${asSentence(messageOf(error))}`);
}

/** In a buffer of their own, so that they can be viewed as floats. */
export function readWeights(folder: string, card: Pick<Card, 'sha256'>): ArrayBuffer {
  const weights = readFileSync(join(folder, 'weights.bin'));
  if (hash('sha256', weights) !== card.sha256)
    throw new Error('its weights are not the ones that its card describes');
  return new Uint8Array(weights).buffer;
}
