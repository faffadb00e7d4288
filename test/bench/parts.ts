// Our boosting and local entropy against LightGBM's and scikit-image's, on one thread and the same inputs.
// Usage: node test/bench/parts.ts PYTHON, where that Python has both libraries.
import { maxIndex, range, sum } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodePhoto } from '../../electron/engine/formats/photo.ts';
import { localEntropy } from '../../electron/engine/imaging/entropy.ts';
import { luminanceOf } from '../../electron/engine/imaging/grey.ts';
import { boost, throughBoosted } from '../../electron/engine/learning/classifiers/boosting.ts';
import { confusionOf, quadraticKappa } from '../../electron/engine/learning/statistics.ts';
import { SAMPLE_PHOTO } from '../../electron/engine/locations.ts';
import { scratch } from '../support/files.ts';

function timed<T>(work: () => T): [T, number] {
  const before = process.cpuUsage();
  const result = work();
  return [result, sum(Object.values(process.cpuUsage(before))) / 1e6];
}

// 2,000 rows to learn from and 2,000 to test on. A twentieth of the columns rise with the grade.
const normal = randomNormal.source(randomLcg(0.5))();
const labels = range(4000).map((i) => i % 5);
const rows = labels.map((grade) =>
  Float32Array.from({ length: 2048 }, (_, j) => normal() + (j % 20 ? 0 : 0.2 * grade)),
);
const [predict, boosting] = timed(() =>
  throughBoosted(boost({ rows: rows.slice(0, 2000), labels: labels.slice(0, 2000), classes: 5 })),
);
const kappa = quadraticKappa(
  confusionOf(
    5,
    range(2000, 4000).map((i) => [labels[i], maxIndex(predict(rows[i]))]),
  ),
);
const grey = luminanceOf(await decodePhoto(readFileSync(SAMPLE_PHOTO)));
console.log(
  'Ours: boosting',
  boosting,
  's, kappa',
  kappa,
  '; entropy',
  timed(() => localEntropy(grey, 9))[1],
  's',
);

using folder = scratch({
  rows: Buffer.concat(rows.map(({ buffer }) => new Uint8Array(buffer))),
  grey: grey.values,
});
execFileSync(process.argv[2], [join(import.meta.dirname, 'parts.py'), folder.path(), String(grey.width)], {
  stdio: 'inherit',
});
