import * as tf from '@tensorflow/tfjs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NETWORKS, type ByTask, type NetworkTask } from '../../../shared/models.ts';
import { startBackend } from './backend.ts';
import { readWeights, unusable, type NetworkCard } from './cards.ts';
import type { ModelSet } from './modelSet.ts';
import { normalise, type Planes } from './normalise.ts';
import { sum } from 'd3-array';
import { fitsGraph } from './layerGraph.ts';
import { layerByLayer, type Compiled, type Precision } from './runtime.ts';
import { registerTokenLayers } from './transformer.ts';
import { valuesOf } from './values.ts';

export interface Network {
  card: NetworkCard;
  model: tf.LayersModel;
  /** The weights' names and shapes, in the order of their file. */
  specs: tf.io.WeightsManifestEntry[];
}

export type Networks = ByTask<Network, NetworkTask>;

registerTokenLayers();

const outputWidth = ({ outputs }: tf.LayersModel): number => sum(outputs, ({ shape }) => shape.at(-1));

type Layers = Omit<Network, 'card'>;

/** `topology` is the text of a `model.json`. */
export async function modelFrom(topology: string, weightData: ArrayBuffer): Promise<Layers> {
  await startBackend();
  const { modelTopology, weightsManifest } = JSON.parse(topology) as tf.io.ModelJSON;
  const specs = tf.io.getWeightSpecs(weightsManifest);
  const artifacts = { modelTopology, weightSpecs: specs, weightData };
  // Strict loading refuses a layer left at its random initial weights.
  return { specs, model: await tf.loadLayersModel(tf.io.fromMemory(artifacts), { strict: true }) };
}

export async function loadNetwork(folder: string, card: NetworkCard): Promise<Network> {
  try {
    const { model, specs } = await modelFrom(
      await readFile(join(folder, 'model.json'), 'utf8'),
      readWeights(folder, card),
    );
    if (!card.classes.includes('features') && outputWidth(model) !== card.classes.length)
      throw new Error('its network does not give what its card describes');
    return { card, specs, model };
  } catch (error) {
    throw unusable(folder, error);
  }
}

/** The text of a network's `model.json`. */
export function topologyOf({ model, specs }: Layers): string {
  const weightsManifest = [{ paths: ['weights.bin'], weights: specs }];
  return JSON.stringify({
    format: 'layers-model',
    modelTopology: model.toJSON(null, false),
    weightsManifest,
  });
}

/** As float16, in the order that `model.json` gives. */
export function weightBytes({ model, specs }: Layers): Buffer {
  const byName = new Map(model.weights.map((weight) => [weight.originalName, weight]));
  const halves = specs.map(({ name }) => Float16Array.from(byName.get(name)?.read().dataSync() ?? []));
  return Buffer.concat(halves.map(({ buffer }) => new Uint8Array(buffer)));
}

/** The large U-Nets take most of the time, and lose nothing in bfloat16. The grading network's features would degrade. */
const PRECISION: Partial<Record<NetworkTask, Precision>> = {
  vessels: 'bfloat16',
  lesions: 'bfloat16',
  layers: 'bfloat16',
};

const compiled = new Map<tf.LayersModel, Compiled>();

/** By the quickest way that the back end has. A model is always given inputs of one shape. */
export async function predict(
  model: tf.LayersModel,
  input: tf.Tensor,
  precision?: Precision,
): Promise<tf.Tensor[]> {
  const { runtime } = await startBackend();
  const ready =
    compiled.get(model) ?? (await (fitsGraph(model) ? runtime : layerByLayer)(model, input.shape, precision));
  compiled.set(model, ready);
  return ready.run(input);
}

export function disposeOf(model: tf.LayersModel): void {
  compiled.get(model)?.[Symbol.dispose]();
  compiled.delete(model);
  model.dispose();
}

const loaded = new Map<NetworkTask, Network & { folder: string }>();

/** Keeps one network for each task loaded. A set's networks are disposed of when the next set replaces them. */
export async function loadNetworks({ folders, cards }: ModelSet): Promise<Networks> {
  for (const task of NETWORKS) {
    const old = loaded.get(task);
    const folder = folders[task];
    const card = cards[task];
    if (!folder || !card) {
      loaded.delete(task);
    } else {
      const kept = old?.folder === folder && old.card.sha256 === card.sha256;
      loaded.set(task, { ...(kept ? old : await loadNetwork(folder, card)), card, folder });
    }
    if (old && old.model !== loaded.get(task)?.model) disposeOf(old.model);
  }
  for (const task of ['grader', 'encoder'] as const) {
    const network = loaded.get(task);
    if (network && outputWidth(network.model) !== cards.grade.inputs[task])
      throw unusable(network.folder, 'its network does not give what the heads read');
  }
  return Object.fromEntries<Network>(loaded) as Networks;
}

/** Each output of each network, channels last. They share one input, so their cards must ask for the same. */
export async function outputsOf(
  networks: readonly Network[],
  crop: Planes,
  finish: (output: tf.Tensor) => tf.Tensor = tf.clone,
): Promise<Float32Array[]> {
  const tensors = [normalise(crop, networks[0].card.input)];
  try {
    for (const { model, card } of networks)
      tensors.push(...(await predict(model, tensors[0], PRECISION[card.task])));
    return tensors.slice(1).map((output) => valuesOf(() => finish(output)));
  } finally {
    tf.dispose(tensors);
  }
}

export const chancesOf = (networks: readonly Network[], crop: Planes): Promise<Float32Array[]> =>
  outputsOf(networks, crop, tf.sigmoid);

export const featuresOf = async (network: Network, crop: Planes): Promise<Float32Array> =>
  (await outputsOf([network], crop))[0];
