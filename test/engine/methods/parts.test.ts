// references.json is written by references.py, from scikit-image, scikit-learn, OpenCV and LightGBM.
import * as tf from '@tensorflow/tfjs';
import { least, max, mean, range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { equalisedAboutMean } from '../../../electron/engine/imaging/enhancements.ts';
import { localEntropy } from '../../../electron/engine/imaging/entropy.ts';
import {
  autoCorrelogram,
  edgeDirections,
  labHistogram,
  waveletTexture,
} from '../../../electron/engine/imaging/globalFeatures.ts';
import { sift } from '../../../electron/engine/imaging/sift.ts';
import { cooccurrenceStatistics } from '../../../electron/engine/imaging/texture.ts';
import {
  logisticRegression,
  naiveBayes,
  nearestNeighbours,
} from '../../../electron/engine/learning/classifiers/classical.ts';
import type { Predictor, Table } from '../../../electron/engine/learning/classifiers/classifier.ts';
import { boost, BOOSTING, throughBoosted } from '../../../electron/engine/learning/classifiers/boosting.ts';
import {
  adaBoost,
  decisionTree,
  randomForest,
  throughForest,
} from '../../../electron/engine/learning/classifiers/ensembles.ts';
import { perceptron, throughLayers } from '../../../electron/engine/learning/classifiers/perceptron.ts';
import { spreadDiseases } from '../../../electron/engine/learning/classifiers/propagation.ts';
import { bestFirstColumns } from '../../../electron/engine/learning/classifiers/selection.ts';
import { supportVectors } from '../../../electron/engine/learning/classifiers/svm.ts';
import { ruleClass } from '../../../electron/engine/methods/prasad.ts';
import { mcNemar, scoreOutcomes } from '../../../electron/engine/methods/scores.ts';
import { startBackend } from '../../../electron/engine/networks/backend.ts';
import { distance } from '../../../shared/geometry.ts';
import references from './references.json' with { type: 'json' };

await startBackend();
const grey = { values: Uint8Array.from(references.grey), width: 64, height: 64 };
const small = { values: grey.values.filter((_, i) => i % 64 < 14 && i < 12 * 64), width: 14, height: 12 };
const all = (length: number) => new Uint8Array(length).fill(255);
const gaps = (ours: ArrayLike<number>, theirs: number[]) =>
  theirs.map((value, i) => Math.abs(value - ours[i]));

test.each([2, 9] as const)("local entropy in a window of %i is scikit-image's", (window) => {
  expect(max(gaps(localEntropy(small, window), references.entropy[window]))).toBeLessThan(1e-3);
});

test("co-occurrence statistics are scikit-image's", () => {
  const ours = cooccurrenceStatistics(small, all(14 * 12), [1, 1], 8);
  for (const [name, value] of Object.entries(references.glcm)) expect(ours[name], name).toBeCloseTo(value, 6);
});

test("most of OpenCV's SIFT key points are found, with descriptors that point the same way", async () => {
  const points = await sift(grey, 0.005, 500);
  const likeness = points.flatMap((point) => {
    const turn = ({ degrees }: { degrees: number }) => -Math.cos((degrees * Math.PI) / 180 - point.angle);
    const theirs = least(
      references.sift.filter((each) => distance(each, point) < 1.5),
      turn,
    );
    return theirs ? sum(theirs.descriptor, (value, i) => value * point.descriptor[i]) / 512 ** 2 : [];
  });
  expect(likeness.length).toBeGreaterThan(0.6 * new Set(references.sift.map(({ x }) => x)).size);
  expect(mean(likeness)).toBeGreaterThan(0.9);
});

const table = { rows: references.rows.slice(0, 140), labels: references.labels.slice(0, 140), classes: 3 };
const tested = references.rows.slice(140);

// Those that draw at random, or break ties their own way, can agree only on average.
test.each<[keyof typeof references.chances, (table: Table) => Predictor, number]>([
  ['bayes', naiveBayes, 1e-4],
  ['neighbours', nearestNeighbours, 1e-4],
  ['logistic', logisticRegression, 2e-3],
  ['adaBoost', adaBoost, 1e-3],
  ['svm', (each) => supportVectors(each, 'rbf'), 0.02],
  ['forest', (each) => throughForest(randomForest(each, 500)), 0.02],
  ['tree', decisionTree, 0.06],
])("%s gives the library's chances", (name, learn, within) => {
  expect(mean(gaps(tested.flatMap(learn(table)), references.chances[name].flat()))).toBeLessThan(within);
});

// On the rows that it learnt from, since between two of them the two put a split in different places.
test("boosting gives LightGBM's chances", () => {
  const boosted = boost(table, {
    ...BOOSTING,
    rounds: 20,
    leaves: 4,
    bins: 255,
    columnShare: 1,
    fewestRows: 1,
  });
  expect(mean(gaps(table.rows.flatMap(throughBoosted(boosted)), references.boosted.flat()))).toBeLessThan(
    0.012,
  );
});

test('a small network learns the same table, and frees its tensors', () => {
  const before = tf.memory().numTensors;
  const chances = tested.map(throughLayers(perceptron(table, { hidden: [75], epochs: 15 })));
  expect(mean(gaps(chances.flat(), references.chances.logistic.flat()))).toBeLessThan(0.12);
  expect(tf.memory().numTensors).toBe(before);
});

test('best-first search keeps the columns that tell the class, and neither noise nor a repeat', () => {
  const rows = references.rows.map((row) => [...row, row[0]]);
  expect(bestFirstColumns({ ...references, rows, classes: 3 })).toEqual([0, 1, 2]);
});

test('labels spread along a chain of like photos, past a nearer photo of another kind', () => {
  const chain = (y: number) => range(60).map((x) => [x / 10, y]);
  const rows = [[0, 0], [6, 3], ...chain(0), ...chain(3)];
  const chances = spreadDiseases(rows, [
    [1, 0],
    [0, 0],
  ]);
  expect([chances[61][0] > 0.8, chances[62][0] < 0.2, chances[61][1] < 0.01]).toEqual([true, true, true]);
});

test("the global features have the paper's lengths, and see colour, direction and scale", async () => {
  const stripes = { ...grey, values: grey.values.map((_, i) => (i % 2 ? 200 : 100)) };
  const crop = {
    ...grey,
    pixels: new Uint8Array(3 * 4096).map((_, i) => (i % 3 ? 60 : stripes.values[i / 3])),
    inside: all(4096),
  };
  const colours = await labHistogram(crop);
  const correlogram = await autoCorrelogram(crop);
  const wavelets = waveletTexture(stripes);
  const ramp = { ...grey, values: grey.values.map((_, i) => i >> 6) };
  const directions = edgeDirections(ramp, { ...grey, values: all(4096) }, crop.inside);
  expect([colours, correlogram, directions, wavelets].map(({ length }) => length)).toEqual([
    64, 144, 73, 128,
  ]);
  expect(colours.filter(Boolean)).toEqual([0.5, 0.5]);
  // Always the same colour along a stripe, and never across.
  expect(correlogram.filter(Boolean)).toEqual(Array(8).fill(0.5));
  expect(directions[90 / 5]).toBeGreaterThan(0.9);
  expect(wavelets.filter(Boolean)).toEqual([1200, 400]);
});

test('equalising about the mean widens the contrast and keeps the brightness', () => {
  const dim = { ...grey, values: grey.values.map((value) => 90 + value / 4) };
  const { values } = equalisedAboutMean(dim, all(4096));
  expect(max(values)).toBe(255);
  expect(Math.abs((mean(values) ?? 0) - (mean(dim.values) ?? 0))).toBeLessThan(8);
});

test("Prasad's rule table takes the higher class where its rows overlap", () => {
  const counts = [
    [0, 0],
    [5, 0],
    [6, 0],
    [1, 1],
    [14, 4],
    [15, 0],
    [0, 5],
  ];
  expect(counts.map(([dots, blots]) => ruleClass(dots, blots))).toEqual([0, 1, 2, 2, 2, 3, 3]);
});

test("a row is scored on its own classes and on referral, and tested against the first by McNemar's test", () => {
  expect([mcNemar(3, 12), mcNemar(0, 0)]).toEqual([expect.closeTo(references.mcNemar, 9), 1]);
  const photos = [0, 0, 1, 2].map((label, n) => ({ label, patient: String(n), diseases: [] }));
  const calling = (name: string, called: number[]) => ({
    name,
    chances: called.map((label) => range(3).map((k) => Number(k === label))),
  });
  const rows = scoreOutcomes(
    [calling('a', [0, 0, 2, 2]), calling('b', [1, 1, 0, 2])],
    photos,
    [0, 0, 1, 2, 2],
    ['Referable'],
  );
  expect(rows).toMatchObject([
    { metrics: { accuracy: 0.75, sensitivity: 1, specificity: 1, auc: 1 }, mcNemar: null },
    {
      metrics: { accuracy: 0.25, sensitivity: 0.5, specificity: 0, auc: 0.25 },
      mcNemar: expect.closeTo(0.25) as number,
    },
  ]);
});
