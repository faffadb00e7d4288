// A project's own layers get a network of their own, so that learning them cannot change a grade or a referral.
import { randomLcg } from 'd3-random';
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { byKey } from '../../../shared/layers.ts';
import { writeWholeSync } from '../formats/atomicFiles.ts';
import { readWeights } from './cards.ts';
import { assembleModelSet, type ModelSet } from './modelSet.ts';
import { writeCard, writeSeen } from './parts.ts';

/** About the share of pixels that a lesion covers, as a logit. */
const STARTING_BIAS = -4;

const topologySchema = z.looseObject({
  modelTopology: z.json(),
  weightsManifest: z.tuple([
    z.looseObject({ weights: z.array(z.looseObject({ name: z.string(), shape: z.array(z.int()) })) }),
  ]),
});

/** The set with a new network for these layers: its lesion network, with an untrained last layer. It is written to `folder`. */
export function withNewLayersNetwork(models: ModelSet, classes: string[], folder: string): ModelSet {
  const { lesions: card } = models.cards;
  const topology = topologySchema.parse(
    JSON.parse(readFileSync(join(models.folders.lesions, 'model.json'), 'utf8')),
  );
  const [kernel, bias] = topology.weightsManifest[0].weights.slice(-2);
  const inputs = kernel.shape.slice(0, -1).reduce((a, b) => a * b);
  const kept = readWeights(models.folders.lesions, card).slice(0, -2 * (inputs + 1) * card.classes.length);
  const random = randomLcg(0.5);
  const last = Float16Array.from({ length: (inputs + 1) * classes.length }, (_, i) =>
    i < inputs * classes.length ? 0.02 * (random() - 0.5) : STARTING_BIAS,
  );
  for (const { shape } of [kernel, bias]) shape[shape.length - 1] = classes.length;
  const weights = Buffer.concat([new Uint8Array(kept), new Uint8Array(last.buffer)]);
  const [name] = kernel.name.split('/');
  const widened = (_: string, value: unknown): unknown =>
    value instanceof Object && 'filters' in value && 'name' in value && value.name === name
      ? { ...value, filters: classes.length }
      : value;

  mkdirSync(folder, { recursive: true });
  writeWholeSync(join(folder, 'model.json'), JSON.stringify(topology, widened));
  writeWholeSync(join(folder, 'weights.bin'), weights);
  // No photo has taught it these layers.
  writeSeen(folder, []);
  writeCard(folder, {
    ...card,
    task: 'layers',
    sha256: hash('sha256', weights),
    classes,
    thresholds: byKey(classes, () => 0.5),
    results: [],
  });
  return assembleModelSet({ ...models.folders, layers: folder });
}
