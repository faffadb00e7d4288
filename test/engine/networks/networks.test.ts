import { hash } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { sum } from 'd3-array';
import * as tf from '@tensorflow/tfjs';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { assert, describe, expect, test, vi } from 'vitest';
import { judge } from '../../../electron/engine/analysis/judge.ts';
import { observe } from '../../../electron/engine/analysis/observe.ts';
import { resultsCsv } from '../../../electron/engine/formats/results.ts';
import { headBytes } from '../../../electron/engine/networks/heads.ts';
import { writeCard } from '../../../electron/engine/networks/parts.ts';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { cutSquare, findRetina, scaleCrop } from '../../../electron/engine/imaging/retina.ts';
import { BUNDLED_MODELS, SAMPLE_PHOTO } from '../../../electron/engine/locations.ts';
import { startBackend } from '../../../electron/engine/networks/backend.ts';
import type { Card } from '../../../electron/engine/networks/cards.ts';
import { readModelSet } from '../../../electron/engine/networks/modelSet.ts';
import { BUNDLED_NETWORKS } from '../../../shared/models.ts';
import { filesUnder } from '../../support/projects.ts';
import { loadNetworks, weightBytes } from '../../../electron/engine/networks/network.ts';
import { errorsOf, pattern, referenceOf } from '../../../electron/engine/networks/reference.ts';
import { available } from '../../../scripts/tools.ts';
import { scratch } from '../../support/files.ts';
import { quickCheck } from '../../../electron/engine/networks/trial.ts';
import { fitsGraph } from '../../../electron/engine/networks/layerGraph.ts';

const models = readModelSet(BUNDLED_MODELS);
const networks = await loadNetworks(models);
const photo = await decodePhoto(readFileSync(SAMPLE_PHOTO));
const native = (await startBackend()).backend === 'native';

test.runIf(available(native, 'native TensorFlow', 'Run `npm run redfree -- setup`.'))(
  'networks run on native TensorFlow',
  () => {
    expect(tf.getBackend()).toBe('tensorflow');
  },
);

// reference.json is written by the recipe, from PyTorch and its own preprocessing.
describe.each(BUNDLED_NETWORKS)('%s matches the recipe', (task) => {
  const reference = referenceOf(task);
  const network = networks[task];
  assert(network);
  const { input } = network.card;

  test('and runs as one graph', () => {
    expect(fitsGraph(network.model)).toBe(true);
  });

  test('and is saved again as it was read', () => {
    expect(weightBytes(network).equals(readFileSync(join(BUNDLED_MODELS, task, 'weights.bin')))).toBe(true);
  });

  test('on the same bytes, to the precision of float16 weights', async () => {
    const [ofInput, ...ofOutputs] = await errorsOf(network, pattern(input.size), reference.pattern);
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
    expect(Math.max(...(await errorsOf(network, crop, reference.sample)))).toBeLessThan(0.1);
  });
});

test('the models that ship stay within 100 MB, and no file is over 50', () => {
  const sizes = filesUnder(BUNDLED_MODELS)
    .filter((name) => !name.startsWith('recipe/'))
    .map((name) => statSync(join(BUNDLED_MODELS, name)).size);
  expect(sum(sizes)).toBeLessThan(100e6);
  expect(Math.max(...sizes)).toBeLessThan(50e6);
});

test('models that are altered, untrained or for something else never load', async () => {
  using folder = scratch();
  for (const task of Object.keys(models.folders))
    cpSync(join(BUNDLED_MODELS, task), folder.path(task), { recursive: true });
  const withCard = (change: Partial<Card>) => {
    folder.write('grade/card.json', JSON.stringify({ ...models.cards.grade, ...change }));
    return readModelSet(folder.path());
  };
  expect(() => withCard({ training: { ...models.cards.grader.training, steps: 0 } })).toThrow(/untrained/);
  expect(() => withCard({ classes: ['cat', 'dog'] })).toThrow(/classes must be/);
  expect(() => withCard({ thresholds: {} })).toThrow(/no threshold for referable/);
  expect(withCard({ thresholds: { referable: 0.123 } }).version).not.toBe(models.version);
  expect(() => withCard({ grader: 'a'.repeat(64) })).toThrow(/fitted to another grader/);
  expect(() => withCard({ encoder: 'a'.repeat(64) })).toThrow(/fitted to another encoder/);
  expect(() => withCard({ inputs: { ...models.cards.grade.inputs, lesions: 14 } })).toThrow(/do not give/);
  expect(withCard({ results: [] }).version).toBe(models.version);
  folder.write('field/weights.bin', readFileSync(folder.path('field/weights.bin')).reverse());
  await expect(loadNetworks(withCard({}))).rejects.toThrow(/not the ones that its card describes/);
});

test('a back end that computes wrongly fails its trial', async () => {
  await quickCheck();
  const kernel = tf.getKernel(tf.Multiply, tf.getBackend());
  const faulty = vi
    .spyOn(kernel, 'kernelFunc')
    .mockImplementation(tf.getKernel(tf.Add, tf.getBackend()).kernelFunc);
  await expect(quickCheck()).rejects.toThrow(/wrong results/);
  faulty.mockRestore();
});

test('a model with an output that this release does not know works, and so does one that lacks a flag', async () => {
  using folder = scratch();
  for (const task of Object.keys(models.folders))
    cpSync(join(BUNDLED_MODELS, task), folder.path(task), { recursive: true });
  const { rows, classes } = models.heads.diseases;
  const always = new Float32Array(rows[0].length).with(-1, 9);
  const weights = headBytes({ rows: [always, rows[classes.indexOf('amd')]] });
  folder.write('diseases/weights.bin', weights);
  writeCard(folder.path('diseases'), {
    ...models.cards.diseases,
    sha256: hash('sha256', weights),
    classes: ['choroidal_naevus', 'amd'],
    thresholds: { choroidal_naevus: 0.5, amd: 0.5 },
    effects: { choroidal_naevus: 'refers' },
  });
  const { heads, version } = readModelSet(folder.path());
  const findings = judge((await observe(photo, networks)).observation, heads);
  const [row] = parse<Record<string, string>>(resultsCsv([{ file: 'eye.jpg', findings }], version), {
    columns: true,
    bom: true,
  });
  expect(row).toMatchObject({
    dr_grade: '0',
    referable: 'yes',
    referral_reason: 'Suspected choroidal naevus',
    flags: 'choroidal_naevus',
    glaucoma: '',
    amd: expect.stringMatching(/^0\.0/) as string,
  });
});
