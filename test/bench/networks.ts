// CPU time a photo: of our networks, of the same in onnxruntime-node, and of everything else (docs/performance.md).
// Usage: node test/bench/networks.ts FOLDER, after `npm install --prefix FOLDER --ignore-scripts onnxruntime-node onnx-proto`.
// It runs the code in this process, so give it a worker's options and MALLOC_ settings (jobs/workerProcess.ts).
import * as tf from '@tensorflow/tfjs';
import { median, range, sum } from 'd3-array';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import sharp from 'sharp';
import { tasks } from '../../electron/engine/jobs/tasks.ts';
import { loadNetworks, predict } from '../../electron/engine/networks/network.ts';
import { bundled } from '../support/unseenCamera.ts';
import { largePhotos } from './largePhotos.ts';
import { asOnnx } from './onnx.ts';
import { contentHash } from '../../electron/engine/formats/photo.ts';
import { packAnalysis } from '../../electron/engine/project/observations.ts';
import { readFileSync } from 'node:fs';
import { normalise } from '../../electron/engine/networks/normalise.ts';
import { pattern } from '../../electron/engine/networks/reference.ts';

interface Runtime {
  Tensor: new (type: string, values: unknown, shape: number[]) => object;
  InferenceSession: {
    create: (
      model: Uint8Array,
      options: object,
    ) => Promise<{ run: (feeds: object) => Promise<Record<string, { data: Float32Array }>> }>;
  };
}

const require = createRequire(resolve(process.argv[2], 'x'));
const ort = require('onnxruntime-node') as Runtime;
const { onnx } = require('onnx-proto') as {
  onnx: { ModelProto: { encode: (model: object) => { finish: () => Uint8Array } } };
};
// As in a worker on two cores.
Object.assign(process.env, { TF_NUM_INTRAOP_THREADS: '1', TF_NUM_INTEROP_THREADS: '1' });
sharp.cache(false);
sharp.concurrency(1);

async function cpuMs(work: () => unknown) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const rows = [];
for (const [task, { model, card }] of Object.entries(await loadNetworks(bundled))) {
  const { size } = card.input;
  const input = normalise(pattern(size), card.input);
  const session = await ort.InferenceSession.create(onnx.ModelProto.encode(asOnnx(model, size)).finish(), {
    intraOpNumThreads: 1,
  });
  const x = new ort.Tensor('float32', input.transpose([0, 3, 1, 2]).dataSync(), [1, 3, size, size]);
  const [ours, theirs] = [
    predict(model, input)[0].mean().dataSync()[0],
    Object.values(await session.run({ x }))[0].data,
  ];
  if (Math.abs(ours - sum(theirs) / theirs.length) > 1e-3 * Math.abs(ours))
    throw new Error(`The runtimes disagree on ${task}.`);
  const times: number[][] = [];
  for (let run = 0; run < 9; run++) {
    const redfree = await cpuMs(() =>
      tf.tidy(() => predict(model, input).forEach((output) => output.dataSync())),
    );
    times.push([redfree, await cpuMs(() => session.run({ x }))]);
  }
  // The disc is looked at twice.
  const [redfree, onnxruntime] = range(2).map((i) =>
    Math.round((task === 'disc' ? 2 : 1) * (median(times, (each) => each[i]) ?? 0)),
  );
  rows.push({ task, redfree, onnxruntime });
}
console.table(rows);
const [ours, theirs] = [sum(rows, ({ redfree }) => redfree), sum(rows, ({ onnxruntime }) => onnxruntime)];
console.log(`Networks: ${ours} ms against ${theirs} ms, ${(ours / theirs).toFixed(2)} times.`);

// The networks' share is timed within each analysis, so that the rest is no difference between two runs.
const backend = tf.backend() as unknown as { runSavedModel: (...args: unknown[]) => unknown };
const run = backend.runSavedModel.bind(backend);
let inNetworks = 0;
backend.runSavedModel = (...args) => {
  const before = process.cpuUsage();
  const outputs = run(...args);
  inNetworks += sum(Object.values(process.cpuUsage(before)) as number[]) / 1000;
  return outputs;
};
const rest = [];
for (const path of largePhotos().slice(0, 16)) {
  inNetworks = 0;
  const hash = contentHash(readFileSync(path));
  rest.push(
    (await cpuMs(async () => packAnalysis(await tasks.analyseFile(path, hash, bundled)))) - inNetworks,
  );
}
console.log(`Everything else: ${Math.round(median(rest) ?? 0)} ms.`);
