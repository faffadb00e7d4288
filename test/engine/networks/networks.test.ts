import * as tf from '@tensorflow/tfjs';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { assert, describe, expect, test } from 'vitest';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { cutSquare, findRetina, scaleCrop } from '../../../electron/engine/imaging/retina.ts';
import { BUNDLED_MODELS, SAMPLE_PHOTO } from '../../../electron/engine/locations.ts';
import { startBackend } from '../../../electron/engine/networks/backend.ts';
import type { Card } from '../../../electron/engine/networks/cards.ts';
import { readModelSet } from '../../../electron/engine/networks/modelSet.ts';
import { NETWORKS, TASKS } from '../../../shared/models.ts';
import { filesUnder } from '../../support/projects.ts';
import { loadNetworks, logitsOf, weightBytes } from '../../../electron/engine/networks/network.ts';
import { normalise, type Planes } from '../../../electron/engine/networks/normalise.ts';
import { available } from '../../../scripts/tools.ts';
import type { Square } from '../../../shared/geometry.ts';
import { scratch } from '../../support/files.ts';

interface Probe {
  step: number;
  values: number[];
}

const models = readModelSet(BUNDLED_MODELS);
const networks = await loadNetworks(models);
const photo = await decodePhoto(readFileSync(SAMPLE_PHOTO));
const native = (await startBackend()).backend !== 'wasm';

test.runIf(available(native, 'native TensorFlow', 'Run `npm run redfree -- setup`.'))(
  'networks run on native TensorFlow',
  () => {
    expect(tf.getBackend()).toBe('tensorflow');
  },
);

/** The mean error, as a share of the values' mean size. */
function error(tensor: tf.Tensor, { step, values }: Probe) {
  const found = tensor.dataSync();
  tensor.dispose();
  return (
    values.reduce((s, v, i) => s + Math.abs(v - found[i * step]), 0) /
    values.reduce((s, v) => s + Math.abs(v), 0)
  );
}

function pattern(size: number) {
  const at = (i: number) => [i % size, Math.floor(i / size)];
  const inside = new Uint8Array(size * size).map((_, i) => (at(i)[0] + at(i)[1] > size / 4 ? 255 : 0));
  const pixels = new Uint8Array(size * size * 3).map((_, i) => {
    const [c, x, y] = [i % 3, ...at(Math.floor(i / 3))];
    return 160 - 60 * c + (((x * (c + 2) + y * 3) >> 4) % 23) + ((x * y) % 5);
  });
  return { pixels, inside };
}

// reference.json is written by the recipe, from PyTorch and its own preprocessing.
describe.each(NETWORKS)('%s matches the recipe', (task) => {
  const text = readFileSync(join(BUNDLED_MODELS, task, 'reference.json'), 'utf8');
  const reference = JSON.parse(text) as { square: Square; sample: Probe[]; pattern: Probe[] };
  const { input } = networks[task].card;
  const errors = (crop: Planes, probes: Probe[]) =>
    [normalise(crop, input), ...logitsOf(networks[task], crop)].map((tensor, i) => error(tensor, probes[i]));

  test('and is saved again as it was read', () => {
    expect(weightBytes(networks[task]).equals(readFileSync(join(BUNDLED_MODELS, task, 'weights.bin')))).toBe(
      true,
    );
  });

  test('on the same bytes, to the precision of float16 weights', () => {
    const [ofInput, ...ofOutputs] = errors(pattern(input.size), reference.pattern);
    expect(ofInput).toBeLessThan(0.003);
    expect(Math.max(...ofOutputs)).toBeLessThan(0.02);
  });

  test('from the same file, as nearly as two image libraries round alike', async () => {
    const found = await findRetina(photo);
    assert(found);
    // The edge is found in a sketch, whose pixels are nearly three of this photo's.
    for (const key of ['left', 'top', 'side'] as const)
      expect(Math.abs(found.square[key] - reference.square[key])).toBeLessThan(3);
    const retina = { ...found, square: reference.square };
    const crop = await scaleCrop(cutSquare(photo, retina.square), retina, input.size);
    expect(Math.max(...errors(crop, reference.sample))).toBeLessThan(0.1);
  });
});

test('the bundled models stay within 50 MB', () => {
  const files = Object.values(models.folders).flatMap((folder) =>
    filesUnder(folder).map((name) => join(folder, name)),
  );
  expect(files.reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(50e6);
});

test('models that are altered, untrained or for something else never load', async () => {
  using folder = scratch();
  for (const task of TASKS) cpSync(join(BUNDLED_MODELS, task), folder.path(task), { recursive: true });
  const withCard = (change: Partial<Card>) => {
    folder.write('grade/card.json', JSON.stringify({ ...models.cards.grade, ...change }));
    return readModelSet(folder.path());
  };
  expect(() => withCard({ training: { ...models.cards.grader.training, steps: 0 } })).toThrow(/untrained/);
  expect(() => withCard({ classes: ['cat', 'dog'] })).toThrow(/classes must be/);
  expect(() => withCard({ thresholds: {} })).toThrow(/no threshold for referable/);
  expect(withCard({ thresholds: { referable: 0.123 } }).version).not.toBe(models.version);
  expect(() => withCard({ grader: 'a'.repeat(64) })).toThrow(/fitted to another grader/);
  expect(withCard({ results: [] }).version).toBe(models.version);
  folder.write('field/weights.bin', readFileSync(folder.path('field/weights.bin')).reverse());
  await expect(loadNetworks(withCard({}))).rejects.toThrow(/not the ones that its card describes/);
});
