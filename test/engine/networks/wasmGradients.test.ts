import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { startBackend } from '../../../electron/engine/networks/backend.ts';

vi.stubEnv('REDFREE_WORKER_BACKENDS', 'wasm');
await startBackend();

const between = (min: number, max: number) => fc.integer({ min, max });
const convolution = fc.record({
  shape: fc.tuple(between(1, 3), between(7, 12), between(7, 12), between(1, 5)),
  taps: fc.tuple(between(1, 7), between(1, 7)),
  filters: between(1, 5),
  stride: between(1, 3),
  pad: fc.constantFrom('same' as const, 'valid' as const),
  depthwise: fc.boolean(),
});

test("a convolution's gradients on WASM are those of tfjs's plain JavaScript, and leave no tensor behind", async () => {
  await fc.assert(
    fc.asyncProperty(convolution, async ({ shape, taps, filters, stride, pad, depthwise }) => {
      async function gradientsOn(backend: string) {
        await tf.setBackend(backend);
        const held = tf.backend().numDataIds();
        const gradients = tf.tidy(() => {
          const random = (of: number[], seed: number) => tf.randomNormal(of, 0, 1, 'float32', seed);
          const loss = (x: tf.Tensor, filter: tf.Tensor) => {
            const y = (depthwise ? tf.depthwiseConv2d : tf.conv2d)(
              x as tf.Tensor4D,
              filter as tf.Tensor4D,
              stride,
              pad,
            );
            return y.mul(random(y.shape, 3)).sum();
          };
          return tf
            .grads(loss)([random(shape, 1), random([...taps, shape[3], depthwise ? 1 : filters], 2)])
            .flatMap((gradient) => [...gradient.dataSync()]);
        });
        expect(tf.backend().numDataIds()).toBe(held);
        return gradients;
      }
      const found = await gradientsOn('wasm');
      const wanted = await gradientsOn('cpu');
      expect(found).toHaveLength(wanted.length);
      expect(Math.max(...found.map((value, i) => Math.abs(value - wanted[i])))).toBeLessThan(1e-3);
    }),
  );
});
