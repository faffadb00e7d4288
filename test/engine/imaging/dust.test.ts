import { max, range } from 'd3-array';
import { afterAll, assert, expect, test } from 'vitest';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { findDust, removeDust } from '../../../electron/engine/imaging/dust.ts';
import { shadingOf } from '../../../electron/engine/imaging/shading.ts';
import { CameraSample } from '../../../electron/engine/jobs/cameraSample.ts';
import { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { distance } from '../../../shared/geometry.ts';
import { SPECKS, throughCamera } from '../../support/dustyCamera.ts';

const worker = new WorkerProcess();
afterAll(() => worker.close());

const taken = async (...args: Parameters<typeof throughCamera>) => decodePhoto(await throughCamera(...args));
const shadings = (options: Parameters<typeof throughCamera>[1]) =>
  Promise.all(range(30).map(async (n) => shadingOf(await taken(n, options))));
const dusty = await shadings({});
const profile = findDust(dusty);
assert(profile);

test('dust is found where it is and divided out, and a lesion under a speck stays', async () => {
  const drawn = `<circle cx="${SPECKS[2].x}" cy="${SPECKS[2].y}" r="3" fill="#a02010"/>`;
  const photo = await taken(42, { drawn });
  const clean = await taken(42, { drawn, dusty: false });
  const worst = () => max(photo.pixels, (level, i) => Math.abs(level - clean.pixels[i]));
  expect(worst()).toBeGreaterThan(25);
  const removed = await removeDust(photo, profile);
  expect(SPECKS.map((speck) => removed?.spots.filter((spot) => distance(spot, speck) < 3).length)).toEqual(
    SPECKS.map(() => 1),
  );
  expect(worst()).toBeLessThan(12);
});

test('a photo from before the dust, or from another camera of that size, is left as it is', async () => {
  const photo = await taken(41, { dusty: false });
  const copy = await taken(41, { dusty: false });
  expect(await removeDust(photo, profile)).toBeNull();
  expect(Buffer.compare(photo.pixels, copy.pixels)).toBe(0);
});

test('a clean camera has no profile, even if every eye bleeds in the same place', async () => {
  const drawn = '<circle cx="300" cy="200" r="4" fill="#f00" opacity="0.4"/>';
  expect(findDust(await shadings({ dusty: false, drawn }))).toBeNull();
});

test('neither copies of one photo nor many photos of one eye are enough to learn from', async () => {
  const [copies, oneEye, many] = range(3).map(() => new CameraSample());
  dusty.forEach((shading, n) => {
    copies.offer(dusty[0], null);
    oneEye.offer(shading, '7 left');
    many.offer(shading, `${n} left`);
  });
  expect([await copies.profile(worker), await oneEye.profile(worker), await many.profile(worker)]).toEqual([
    undefined,
    undefined,
    profile,
  ]);
});
