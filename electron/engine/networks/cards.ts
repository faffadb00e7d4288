// A model's card says what it takes and gives. Where a card is silent, the defaults here describe it.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import {
  HEADS,
  NETWORKS,
  type ByTask,
  type HeadTask,
  type NetworkTask,
  type Task,
} from '../../../shared/models.ts';
import { isFreeCode } from '../../../shared/ownLayers.ts';
import { messageOf, Problem } from '../problem.ts';

/** The outputs that the rules of analysis read by name. A model may have others, and have them in any order. */
const NEEDED: Record<Task, readonly string[]> = {
  field: ['disc', 'fovea', 'retina', 'gradable', 'quality', 'right-eye'],
  disc: ['OD'],
  vessels: ['VS'],
  lesions: ['MA', 'HE', 'EX', 'SE'],
  layers: [],
  grader: ['features'],
  encoder: ['features'],
  grade: ['grade-1', 'grade-2', 'grade-3', 'grade-4', 'edema-1', 'edema-2'],
  diseases: [],
};
/** These outputs are used as raw values. Every other output is compared with a threshold. */
const UNTHRESHOLDED = ['quality', 'right-eye', 'features'];

const common = z.object({
  sha256: z.hash('sha256'),
  /** Raised in the bundled card whenever its model is trained anew. A retrained model keeps its parent's. */
  generation: z.int().positive().default(1),
  classes: z.array(z.string().regex(/^[A-Za-z][\w-]{0,39}$/)).min(1),
  thresholds: z.record(z.string(), z.number().gt(0).lt(1)),
  training: z.object({
    encoder: z.string(),
    steps: z.int().nonnegative(),
    batch: z.int().optional(),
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
    normalise: z.enum(['plain', 'local-contrast', 'shaded-contrast', 'equalised-grey']),
  }),
});

const width = z.int().nonnegative();
const headCard = common.extend({
  task: z.enum(HEADS),
  /** The weights of the networks whose features it reads. */
  grader: z.hash('sha256'),
  encoder: z.hash('sha256').optional(),
  /** How many numbers it reads from each, in this order. */
  inputs: z
    .object({ grader: width, lesions: width, encoder: width })
    .default({ grader: 512, lesions: 15, encoder: 0 }),
  /** What an output does when it reaches its threshold. Those not listed only prompt a grader, and `none` raises no flag. */
  effects: z.record(z.string(), z.enum(['refers', 'ungradable', 'none'])).default({}),
});

export type NetworkCard = z.infer<typeof networkCard>;
export type HeadCard = z.infer<typeof headCard>;
export type Card = NetworkCard | HeadCard;
export type Cards = ByTask<NetworkCard, NetworkTask> & Record<HeadTask, HeadCard>;

/** Advice often follows these messages. */
const asSentence = (cause: string): string => cause.replace(/\.?$/, '.');

function checkOutputs({ task, classes, thresholds }: Card): void {
  const needed = NEEDED[task];
  // The grades are a scale, and so have an order.
  if (task === 'grade' ? classes.join() !== needed.join() : needed.some((name) => !classes.includes(name)))
    throw new Error(`its classes must ${task === 'grade' ? 'be' : 'include'} ${needed.join(', ')}`);
  if (task === 'layers' && !classes.every(isFreeCode))
    throw new Error("its classes must be codes of a project's own layers");
  if (new Set(classes).size < classes.length) throw new Error('two of its classes have one name');
  const missing = (task === 'grade' ? ['referable'] : classes).find(
    (name) => !UNTHRESHOLDED.includes(name) && !Object.hasOwn(thresholds, name),
  );
  if (missing) throw new Error(`it has no threshold for ${missing}`);
}

export function readCard(folder: string, task: Task): Card {
  const path = join(folder, 'card.json');
  try {
    const card = z
      .discriminatedUnion('task', [networkCard, headCard])
      .parse(JSON.parse(readFileSync(path, 'utf8')));
    if (card.task !== task) throw new Error(`it is for ${card.task}, not ${task}`);
    // An encoder is used as pretrained, so it may have no training steps.
    if (card.training.steps === 0 && task !== 'encoder') throw new Error('the model is untrained');
    checkOutputs(card);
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
export const readWeights = (folder: string, card: Pick<Card, 'sha256'>): ArrayBuffer =>
  checkedWeights(readFileSync(join(folder, 'weights.bin')), card);

export function checkedWeights(weights: Buffer, card: Pick<Card, 'sha256'>): ArrayBuffer {
  if (hash('sha256', weights) !== card.sha256)
    throw new Error('its weights are not the ones that its card describes');
  return new Uint8Array(weights).buffer;
}
