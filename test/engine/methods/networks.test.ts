// The methods' own networks, against what PyTorch gave when they were exported.
import * as tf from '@tensorflow/tfjs';
import { least, mean, range, sum } from 'd3-array';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { BUNDLED_MODELS, SAMPLE_PHOTO } from '../../../electron/engine/locations.ts';
import { aligned, type Edges } from '../../../electron/engine/methods/maskRcnn/boxes.ts';
import {
  bundledDetector,
  Detector,
  INPUT,
  KINDS,
} from '../../../electron/engine/methods/maskRcnn/detector.ts';
import { bundledFiles, modelIn } from '../../../electron/engine/methods/networkFiles.ts';
import { enhanced } from '../../../electron/engine/methods/wang.ts';
import { predict } from '../../../electron/engine/networks/network.ts';
import { pattern, type Probe } from '../../../electron/engine/networks/reference.ts';

const photo = await decodePhoto(readFileSync(SAMPLE_PHOTO));
const referenceOf = (folder: string): unknown =>
  JSON.parse(readFileSync(join(BUNDLED_MODELS, folder, 'reference.json'), 'utf8'));
const relativeGap = (ours: ArrayLike<number>, { step, values }: Probe) =>
  sum(values, (value, i) => Math.abs(value - ours[i * step])) / sum(values);

test('DenseNet is given the picture that it was trained on, and gives the features that PyTorch gave', async () => {
  const { features, sample } = referenceOf('densenet') as Record<string, Probe>;
  expect(relativeGap((await enhanced(photo)).values, sample)).toBeLessThan(0.04);
  const input = Float32Array.from(pattern(224).pixels, (level) => level / 64 - 2);
  const model = await modelIn(bundledFiles('net', 'densenet'), 'net');
  const [ours] = await predict(model, tf.tensor4d(input, [1, 224, 224, 3]));
  expect(relativeGap(ours.dataSync(), features)).toBeLessThan(0.02);
});

test('Mask R-CNN finds the painted spots that PyTorch found, with the same boxes and masks', async () => {
  const { instances } = referenceOf('mask-rcnn') as {
    instances: { kind: number; confidence: number; box: Edges; filled: number }[];
  };
  const middle = { left: 200, top: 200, width: INPUT.size, height: INPUT.size };
  const crop = {
    pixels: await sharp(SAMPLE_PHOTO).extract(middle).raw().toBuffer(),
    inside: new Uint8Array(INPUT.size ** 2).fill(255),
  };
  for (const n of range(12)) {
    const [radius, change] = n % 2 ? [6, 50] : [3, -30];
    for (const [dx, dy] of range(-6, 7).flatMap((x) => range(-6, 7).map((y) => [x, y]))) {
      const green = 3 * ((330 + 83 * (n % 5) + dy) * INPUT.size + 400 + 37 * n + dx) + 1;
      if (Math.hypot(dx, dy) <= radius) crop.pixels[green] += change;
    }
  }
  using detector = await Detector.load(bundledDetector());
  const ours = detector.instancesIn(await detector.pyramidOf(crop));
  const sure = instances.filter(({ confidence }) => confidence > 0.6);
  expect(new Set(sure.map(({ kind }) => kind)).size).toBe(KINDS.length);
  for (const theirs of sure) {
    const gap = ({ box }: { box: Edges }) =>
      Math.max(...box.map((edge, i) => Math.abs(edge - theirs.box[i])));
    const nearest = least(ours, gap) ?? expect.unreachable();
    expect(gap(nearest)).toBeLessThan(0.1);
    expect(nearest.kind).toBe(KINDS[theirs.kind]);
    expect(nearest.confidence).toBeCloseTo(theirs.confidence, 1);
    expect(mean(nearest.mask)).toBeCloseTo(theirs.filled, 1);
  }
});

test("RoI align reads a ramp at the centre of each of a box's bins", () => {
  const size = 16;
  const stride = 4;
  const values = Float32Array.from(range(size * size).flatMap((i) => [i % size, Math.floor(i / size)]));
  const start = fc.double({ min: 2, max: 30, noNaN: true });
  const side = fc.double({ min: 1, max: 30, noNaN: true });
  fc.assert(
    fc.property(start, start, side, side, (left, top, width, height) => {
      const region = aligned(
        { values, size, channels: 2 },
        stride,
        [left, top, left + width, top + height],
        2,
      );
      const centres = [0.25, 0.75].flatMap((y) =>
        [0.25, 0.75].flatMap((x) => [left + x * width, top + y * height]),
      );
      centres.forEach((pixel, i) => expect((region[i] + 0.5) * stride).toBeCloseTo(pixel, 3));
    }),
  );
});
