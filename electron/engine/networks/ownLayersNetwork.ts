// A project's own layers get a network of their own, so that learning them cannot change a grade or a referral.
import { range } from 'd3-array';
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { byKey, type Layer, type LesionClass } from '../../../shared/layers.ts';
import { writeWholeSync } from '../formats/atomicFiles.ts';
import { readWeights } from './cards.ts';
import { assembleModelSet, type ModelSet } from './modelSet.ts';
import { writeCard, writeSeen } from './parts.ts';

const topologySchema = z.looseObject({
  modelTopology: z.json(),
  weightsManifest: z.tuple([
    z.looseObject({ weights: z.array(z.looseObject({ name: z.string(), shape: z.array(z.int()) })) }),
  ]),
});

/**
 * The set with a new network, which is written to `folder`. It is the lesion network with an output for each key of `starts`,
 * which begins as the output for the lesion that is its value.
 */
export function withNewLayersNetwork(
  models: ModelSet,
  starts: Record<Layer, LesionClass>,
  folder: string,
): ModelSet {
  const classes = Object.keys(starts);
  const { lesions: card } = models.cards;
  const topology = topologySchema.parse(
    JSON.parse(readFileSync(join(models.folders.lesions, 'model.json'), 'utf8')),
  );
  const [kernel, bias] = topology.weightsManifest[0].weights.slice(-2);
  const inputs = kernel.shape.slice(0, -1).reduce((a, b) => a * b);
  const all = new Uint16Array(readWeights(models.folders.lesions, card));
  // The last layer's kernel and bias are rows with a column for each class.
  const from = all.length - (inputs + 1) * card.classes.length;
  const last = range(inputs + 1).flatMap((row) =>
    classes.map((layer) => all[from + row * card.classes.length + card.classes.indexOf(starts[layer])]),
  );
  for (const { shape } of [kernel, bias]) shape[shape.length - 1] = classes.length;
  const weights = Buffer.concat(
    [all.slice(0, from), Uint16Array.from(last)].map(({ buffer }) => new Uint8Array(buffer)),
  );
  const [name] = kernel.name.split('/');
  const widened = (_: string, value: unknown): unknown =>
    typeof value === 'object' &&
    value !== null &&
    'filters' in value &&
    'name' in value &&
    value.name === name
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
