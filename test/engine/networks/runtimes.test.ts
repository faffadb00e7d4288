import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { BUNDLED_MODELS } from '../../../electron/engine/locations.ts';
import { readCard, readWeights } from '../../../electron/engine/networks/cards.ts';
import { startBackend } from '../../../electron/engine/networks/backend.ts';
import { fitsGraph } from '../../../electron/engine/networks/layerGraph.ts';
import { disposeOf, modelFrom, predict } from '../../../electron/engine/networks/network.ts';
import { startOnnxRuntime } from '../../../electron/engine/networks/onnxRuntime.ts';

const runtimes = [(await startBackend()).runtime, startOnnxRuntime('onnx')];
const input = tf.randomNormal([1, 16, 20, 3], 0, 1, 'float32', 1);
const inputShape = input.shape.slice(1);
afterEach(() => vi.unstubAllEnvs());

function randomised(model: tf.LayersModel) {
  tf.tidy(() => {
    model.setWeights(
      model.getWeights().map(({ shape }, i) => tf.randomNormal(shape, 0, 0.1, 'float32', i + 1)),
    );
  });
  return model;
}

function expectAsLayers(model: tf.LayersModel, outputs: tf.Tensor[]) {
  tf.tidy(() => {
    const wanted = [model.predict(input)].flat();
    expect(outputs.map(({ shape }) => shape)).toEqual(wanted.map(({ shape }) => shape));
    for (const [i, output] of outputs.entries())
      expect(output.sub(wanted[i]).abs().max().dataSync()[0]).toBeLessThan(1e-4);
  });
  tf.dispose(outputs);
}

async function expectInEachRuntime(model: tf.LayersModel) {
  expect(fitsGraph(randomised(model))).toBe(true);
  const before = tf.memory().numTensors;
  for (const runtime of runtimes) {
    using compiled = await runtime(model, input.shape);
    expectAsLayers(model, await compiled.run(input));
  }
  expect(tf.memory().numTensors).toBe(before);
}

test('each runtime gives what the layers give, for a U-Net and for a plain stack', async () => {
  const folder = join(BUNDLED_MODELS, 'patch-vessels');
  const weights = readWeights(folder, readCard(folder, 'vessels'));
  const { model } = await modelFrom(readFileSync(join(folder, 'model.json'), 'utf8'), weights);
  await expectInEachRuntime(model);
  await expectInEachRuntime(
    tf.sequential({ layers: [tf.layers.conv2d({ inputShape, filters: 2, kernelSize: 1 })] }),
  );
});

test('and for any window, stride, padding and activation, with a map and a vector as outputs', async () => {
  const size = fc.integer({ min: 1, max: 3 });
  const window = fc.record({
    strides: fc.constantFrom(1, 2),
    padding: fc.constantFrom('same' as const, 'valid' as const),
  });
  const activation = fc.constantFrom(
    'linear' as const,
    'relu' as const,
    'sigmoid' as const,
    'swish' as const,
  );
  const through = (x: tf.SymbolicTensor | tf.SymbolicTensor[], ...layers: tf.layers.Layer[]) =>
    layers.reduce((y, layer) => layer.apply(y) as tf.SymbolicTensor, x) as tf.SymbolicTensor;
  await fc.assert(
    fc.asyncProperty(
      fc.tuple(size, size),
      window,
      window,
      activation,
      (kernelSize, first, second, activation) => {
        const { layers } = tf;
        const inputs = tf.input({ shape: inputShape });
        const map = through(
          inputs,
          layers.zeroPadding2d({ padding: [kernelSize, [0, 1]] }),
          layers.conv2d({ filters: 4, kernelSize, activation, ...first }),
          layers.depthwiseConv2d({ kernelSize, ...second }),
          layers.maxPooling2d({ poolSize: kernelSize, ...first }),
          layers.batchNormalization({ epsilon: 1 }),
          layers.averagePooling2d({ poolSize: kernelSize, strides: 1, padding: 'same' }),
        );
        const gate = through(
          map,
          layers.globalAveragePooling2d({}),
          layers.reshape({ targetShape: [1, 1, 4] }),
        );
        const gated = through([map, gate], layers.multiply(), layers.upSampling2d({ size: kernelSize }));
        const vector = through(gated, layers.globalMaxPooling2d({}), layers.dense({ units: 3, activation }));
        return expectInEachRuntime(tf.model({ inputs, outputs: [gated, vector] }));
      },
    ),
    { numRuns: 20 },
  );
});

test.each([
  [tf.layers.conv2d({ inputShape, filters: 2, kernelSize: 3, dilationRate: 2 })],
  [tf.layers.conv2d({ inputShape, filters: 2, kernelSize: 3, useBias: false })],
  [tf.layers.conv2d({ inputShape, filters: 2, kernelSize: 3, activation: 'tanh' })],
  [tf.layers.dense({ inputShape, units: 2 })],
  [tf.layers.reshape({ inputShape, targetShape: [1, 1, 960] })],
])('a network that a graph would misread runs as layers: %#', async (layer) => {
  const model = randomised(tf.sequential({ layers: [layer] }));
  expect(fitsGraph(model)).toBe(false);
  expectAsLayers(model, await predict(model, input));
  disposeOf(model);
});

test('onnxruntime is not loaded while its telemetry is on', () => {
  vi.stubEnv('ORT_DISABLE_TELEMETRY', undefined);
  expect(() => startOnnxRuntime('onnx')).toThrow(/telemetry/);
});
