import * as tf from '@tensorflow/tfjs';
import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { pool, type Objective } from '../../../electron/engine/learning/tuning/objective.ts';
import { coverage, maskLoss } from '../../../electron/engine/learning/tuning/maskObjective.ts';
import { Tuner } from '../../../electron/engine/learning/tuning/tuner.ts';
import { warp } from '../../../electron/engine/learning/tuning/warp.ts';
import { scratch } from '../../support/files.ts';
import { rectangle } from '../../support/masks.ts';

test('a layer that nobody approved teaches nothing, and an approved empty one teaches "none"', () => {
  const known = tf.tensor4d([1, 0], [1, 1, 1, 2]);
  const slopes = tf.grad((logits) => maskLoss(logits, tf.zeros([1, 2, 2, 2]), known, [1, 1]).loss)(
    tf.ones([1, 2, 2, 2]),
  );
  expect([...slopes.dataSync()].map((slope) => Math.sign(slope) + 0)).toEqual([1, 0, 1, 0, 1, 0, 1, 0]);
});

test("a mask keeps its area and its place at the network's size, larger or smaller", () => {
  const photo = { width: 64, height: 48 };
  fc.assert(
    fc.property(
      fc.nat(30),
      fc.nat(20),
      fc.integer({ min: 1, max: 20 }),
      fc.constantFrom(16, 50, 128),
      (x, y, side, size) => {
        const shares = coverage(rectangle(x, y, side, side, photo), 64, { left: 0, top: -8, side: 64 }, size);
        const scale = size / 64;
        expect(sum(shares)).toBeCloseTo((side * scale) ** 2, 2);
        const row = sum(shares, (share, i) => share * (Math.floor(i / size) + 0.5)) / sum(shares);
        expect(Math.abs(row - (y + 8 + side / 2) * scale)).toBeLessThan(0.5);
      },
    ),
  );
});

test('a quarter turn and a mirror move whole pixels', () => {
  const source = { values: [1, 2, 3, 4], size: 2, channels: 1 };
  const posed = (angle: number, mirrored: boolean) => [
    ...warp(source, { centre: { x: 1, y: 1 }, stride: 1, angle, mirrored }, 2),
  ];
  expect([posed(0, false), posed(0, true), posed(Math.PI / 2, false)]).toEqual([
    [1, 2, 3, 4],
    [2, 1, 4, 3],
    [2, 4, 1, 3],
  ]);
});

test('a pool that cannot hold every photo still reaches them all, with few loads', async () => {
  let loads = 0;
  let state = 0;
  const draw = pool(range(10), 3, (n) => Promise.resolve([n, loads++][0]));
  const drawn = new Set<number>();
  for (let i = 0; i < 2000; i++)
    drawn.add(await draw(() => (state = (state * 9301 + 49297) % 233280) / 233280));
  expect(drawn.size).toBe(10);
  expect(loads).toBeLessThan(200);
});

test('tuning goes on from its checkpoint, ends at its budget and leaks no tensor', async () => {
  using folder = scratch();
  // Each step takes 5 ms by this clock, however busy the machine is.
  let now = 0;
  using _ = vi.spyOn(performance, 'now').mockImplementation(() => now);
  function objective(): Objective {
    const weight = tf.variable(tf.scalar(0));
    const compute = () => ({ loss: tf.square(weight.sub<tf.Scalar>(3)), metric: tf.scalar(0) });
    return {
      variables: [weight],
      optimiser: tf.train.adam(),
      rate: 0.1,
      metric: '',
      draw() {
        now += 5;
        return Promise.resolve(compute);
      },
    };
  }
  const first = objective();
  const second = objective();
  const before = await new Tuner(first, 0.4, folder.path('checkpoint'), ['a']).slice();
  const resumed = new Tuner(second, 0.4, folder.path('checkpoint'), ['b']);
  await resumed.resume();
  expect(resumed.state).toEqual({ ...before, taught: ['a', 'b'] });
  expect(second.variables[0].dataSync()).toEqual(first.variables[0].dataSync());
  await resumed.slice();
  const tensors = tf.memory().numTensors;
  while (resumed.state.seconds < 0.4) await resumed.slice();
  expect(tf.memory().numTensors).toBe(tensors);
  expect(second.variables[0].dataSync()[0]).toBeGreaterThan(first.variables[0].dataSync()[0]);
  const { steps } = resumed.state;
  expect((await resumed.slice()).steps).toBe(steps);
});
