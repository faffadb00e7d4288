import * as tf from '@tensorflow/tfjs';
import sharp, { type Sharp } from 'sharp';
import { assert, expect, test } from 'vitest';
import { judge } from '../../../electron/engine/analysis/judge.ts';
import { observe } from '../../../electron/engine/analysis/observe.ts';
import { isPartial, isPlainlyReferable, whyUngradable } from '../../../electron/engine/analysis/quality.ts';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { BUNDLED_MODELS } from '../../../electron/engine/locations.ts';
import { readModelSet } from '../../../electron/engine/networks/modelSet.ts';
import { loadNetworks } from '../../../electron/engine/networks/network.ts';
import { showsRetina } from '../../../shared/findings.ts';
import { distance } from '../../../shared/geometry.ts';
import { referralReason } from '../../../shared/grading.ts';
import { flat, sample, svg } from '../../support/pictures.ts';
import { cutSquare, findRetina, scaleCrop } from '../../../electron/engine/imaging/retina.ts';

const models = readModelSet(BUNDLED_MODELS);
const networks = await loadNetworks(models);

async function run(image: Sharp) {
  const before = tf.memory().numTensors;
  const analysis = await observe(await decodePhoto(await image.png().toBuffer()), networks);
  expect(tf.memory().numTensors, 'leaked tensors').toBe(before);
  return { ...analysis, findings: judge(analysis.observation, models.heads) };
}

test('a healthy eye is graded, with its disc and fovea where they can be seen', async () => {
  const { findings } = await run(sample(1411));
  assert(findings.status === 'graded' && findings.disc && findings.fovea);
  expect(findings).toMatchObject({ grade: 0, edemaRisk: 0, eye: 'left' });
  expect(findings.probabilities.reduce((a, b) => a + b)).toBeCloseTo(1);
  expect(distance(findings.disc, { x: 225, y: 640 })).toBeLessThan(45);
  expect(distance(findings.fovea, { x: 705, y: 700 })).toBeLessThan(60);
});

test.each([
  ['blurred', () => sample().blur(3)],
  ['nearly black', () => sample().linear(0.08, 0)],
  ['half covered', () => sample().composite([{ input: svg(700, 700, '<rect width="700" height="370"/>') }])],
  [
    'side-covered',
    () =>
      sample().composite([{ input: svg(700, 700, '<path d="M350 5a345 345 0 0 1 0 690" fill="#555"/>') }]),
  ],
  ['grey', () => sample().extractChannel('green')],
  ['green', () => sample().linear([0, 1, 0], [0, 0, 0])],
  ['tiny', () => sample(250)],
])('a %s copy of it is referred, never called healthy', async (_, make) => {
  expect(referralReason((await run(make())).findings)).toBeTruthy();
});

test('a field that the sensor cuts evenly is whole, and one cut as much from a single side is not', async () => {
  async function partial(top: number) {
    const photo = await decodePhoto(
      await sample().extract({ left: 0, top, width: 700, height: 450 }).png().toBuffer(),
    );
    const retina = await findRetina(photo);
    assert(retina);
    return isPartial(await scaleCrop(cutSquare(photo, retina.square), retina, 256));
  }
  expect([await partial(125), await partial(0)]).toEqual([false, true]);
});

test.each([
  'width="350" height="700"',
  'x="350" width="350" height="700"',
  'width="700" height="380"',
  'y="320" width="700" height="380"',
])('a field that the sensor cuts is partial when half of it is black: %s', async (rectangle) => {
  const covered = await sample()
    .composite([{ input: svg(700, 700, `<rect ${rectangle}/>`) }])
    .png()
    .toBuffer();
  const photo = await decodePhoto(
    await sharp(covered).extract({ left: 0, top: 70, width: 700, height: 560 }).png().toBuffer(),
  );
  const retina = await findRetina(photo);
  assert(retina);
  expect(isPartial(await scaleCrop(cutSquare(photo, retina.square), retina, 256))).toBe(true);
});

const lines = Array.from(
  { length: 20 },
  (_, i) => `<text x="40" y="${50 + i * 35}" font-size="20">Appointment ${i}, room four</text>`,
);

test.each([
  ['a black frame', () => flat('#000', 640, 480)],
  ['a white frame', () => flat('#fff', 640, 480)],
  ['one pixel', () => flat('#c50', 1, 1)],
  ['a strip', () => flat('#c50', 20_000, 2)],
  ['a page', () => sharp(svg(600, 800, `<rect width="600" height="800" fill="#f4e4c8"/>${lines.join('')}`))],
])('%s gets no grade', async (_, make) => {
  expect(await run(make())).toMatchObject({ findings: { status: 'not_retina' }, segmentation: null });
});

const round = (inside: string) => sharp(svg(700, 700, `<rect width="700" height="700"/>${inside}`));

test.each([
  ['a plain disc, as a dense cataract is', '<circle cx="350" cy="350" r="340" fill="#9a8a60"/>'],
  [
    'a round sign',
    '<circle cx="350" cy="350" r="340" fill="#c8551e"/><text x="130" y="400" font-size="150" fill="#fd9">STOP</text>',
  ],
])("%s has a camera's aperture, and so is referred", async (_, inside) => {
  expect((await run(round(inside))).findings.status).toBe('ungradable');
});

test.each(['#080402', '#fff4e0'])(
  'a macula under a patch of %s is not cleared, though the same patch elsewhere is',
  async (fill) => {
    const patched = (cx: number, cy: number) =>
      sample().composite([
        {
          input: svg(
            700,
            700,
            `<filter id="soft" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="15"/></filter><circle cx="${cx}" cy="${cy}" r="75" fill="${fill}" filter="url(#soft)"/>`,
          ),
        },
      ]);
    expect((await run(patched(350, 350))).findings).toMatchObject({
      status: 'ungradable',
      maculaUnseen: true,
    });
    expect((await run(patched(480, 590))).findings).toMatchObject({ maculaUnseen: false });
  },
);

test("a disc that the field's edge cuts keeps its diameter", async () => {
  const cutAt = (left: number) => run(sample().extract({ left, top: 0, width: 700 - left, height: 700 }));
  const { findings: whole } = await cutAt(0);
  for (const left of [85, 112]) {
    const { findings: cut } = await cutAt(left);
    assert(showsRetina(whole) && whole.disc && showsRetina(cut) && cut.disc);
    expect(cut.disc.diameter / whole.disc.diameter).toBeGreaterThan(0.85);
    expect(cut.disc.diameter / whole.disc.diameter).toBeLessThan(1.2);
  }
});

test('only disease that is both likely and visible overrides a poor view', () => {
  const poor = {
    retinaWidth: 2000,
    monochrome: false,
    isRetina: true,
    clear: false,
    partial: false,
    macula: true,
    vesselShare: 0.1,
    sharpness: 0.5,
  };
  expect([isPlainlyReferable(0.97, 20), isPlainlyReferable(0.97, 0), isPlainlyReferable(0.1, 20)]).toEqual([
    true,
    false,
    false,
  ]);
  expect(whyUngradable(poor, true)).toBeNull();
  expect(whyUngradable(poor, false)).toBe('unclear');
  expect(whyUngradable({ ...poor, isRetina: false }, true)).toBe('emptyField');
  expect(whyUngradable({ ...poor, clear: true, vesselShare: 0.01 }, false)).toBe('fewVessels');
});
