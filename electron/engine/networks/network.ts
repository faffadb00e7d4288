import * as tf from '@tensorflow/tfjs';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, Problem } from '../problem.ts';
import { startBackend } from './backend.ts';
import { TASKS, type Card, type ModelSet, type Task } from './cards.ts';
import { normalise, type Planes } from './normalise.ts';

export interface Network {
  card: Card;
  model: tf.LayersModel;
}

export type Networks = Record<Task, Network>;

async function loadNetwork(folder: string, card: Card): Promise<Network> {
  try {
    const weights = await readFile(join(folder, 'weights.bin'));
    if (createHash('sha256').update(weights).digest('hex') !== card.sha256) {
      throw new Error('its weights are not the ones that its card describes');
    }
    const json = JSON.parse(await readFile(join(folder, 'model.json'), 'utf8')) as tf.io.ModelJSON;
    const artifacts = {
      modelTopology: json.modelTopology,
      weightSpecs: tf.io.getWeightSpecs(json.weightsManifest),
      weightData: new Uint8Array(weights).buffer,
    };
    // Strict loading refuses a layer left at its random initial weights.
    return { card, model: await tf.loadLayersModel(tf.io.fromMemory(artifacts), { strict: true }) };
  } catch (error) {
    throw new Problem(`The model in ${folder} cannot be used: ${messageOf(error)}`);
  }
}

export async function loadNetworks({ folder, cards }: ModelSet): Promise<Networks> {
  await startBackend();
  const entries: [Task, Network][] = [];
  for (const task of TASKS) entries.push([task, await loadNetwork(join(folder, task), cards[task])]);
  return Object.fromEntries(entries) as Networks;
}

/** The network's logits for a crop of its own size. The caller disposes of them. */
export function logitsOf({ card, model }: Network, crop: Planes): tf.Tensor[] {
  return tf.tidy(() => [model.predict(normalise(crop, card.input))].flat());
}

/** Each output as chances, channels last. */
export function chancesOf(network: Network, crop: Planes, activation: 'sigmoid' | 'softmax'): Float32Array[] {
  let chances: Float32Array[] = [];
  tf.tidy(() => {
    chances = logitsOf(network, crop).map((logits) => tf[activation](logits).dataSync<'float32'>());
  });
  // NaN fails every comparison, and so would read as "no disease".
  if (chances.some((values) => values.includes(NaN))) throw new Error('A network gave no number.');
  return chances;
}
