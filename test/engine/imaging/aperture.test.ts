import fc from 'fast-check';
import sharp from 'sharp';
import { assert, expect, test } from 'vitest';
import { decodePhoto } from '../../../electron/engine/formats/photo.ts';
import { findAperture } from '../../../electron/engine/imaging/aperture.ts';
import { fitEllipse } from '../../../electron/engine/imaging/ellipseFit.ts';
import { area, subtract } from '../../../shared/masks/mask.ts';
import { ellipse } from '../../../shared/masks/shapes.ts';
import { svg } from '../../support/pictures.ts';

const SIZE = { width: 900, height: 700 };
const page = (fill: string) => `<rect width="900" height="700" fill="${fill}"/>`;
const text = (x: number, y: number, fill: string) =>
  `<text x="${x}" y="${y}" font-size="24" fill="${fill}">TESTPERSON, Ann 03/02/1961</text>`;
const retina = (x = 450, y = 370, radius = 290) =>
  `<circle cx="${x}" cy="${y}" r="${radius}" fill="#b5531c"/>`;

async function apertureOf(...shapes: string[]) {
  const jpeg = await sharp(svg(SIZE.width, SIZE.height, page('#000') + shapes.join('')))
    .jpeg({ quality: 92 })
    .toBuffer();
  return findAperture(await decodePhoto(jpeg));
}

async function expectOnlyRetina(shapes: string[], [x, y, radius] = [450, 370, 290]) {
  const found = await apertureOf(...shapes);
  assert(typeof found !== 'string', String(found));
  const whole = ellipse({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius }, SIZE);
  expect(area(subtract(found, whole))).toBe(0);
  expect(area(found) / area(whole)).toBeGreaterThan(0.96);
}

test.each([
  ['text in a corner', [retina(), text(10, 30, '#fff')]],
  ['a white surround', [page('#fff'), retina(), text(10, 30, '#000')]],
  ['a navy surround', [page('#141e46'), retina(), text(10, 30, '#fff')]],
  ['a white banner', [retina(), '<rect y="10" width="900" height="50" fill="#fff"/>', text(200, 45, '#000')]],
  ['a title bar', [retina(), '<rect width="900" height="60" fill="#1e3c8c"/>', text(200, 40, '#fff')]],
  [
    'a white margin',
    [page('#fff'), '<rect x="60" y="20" width="780" height="665"/>', retina(), text(70, 50, '#fff')],
  ],
  ["a label in the retina's own colour", [retina(), text(10, 30, '#b5531c')]],
])('only the retina is kept, despite %s', (_, shapes) => expectOnlyRetina(shapes));

test("a bright rim's glow is not taken for writing", () =>
  expectOnlyRetina(
    [
      '<circle cx="450" cy="370" r="298" fill="#290f05"/>',
      '<circle cx="450" cy="370" r="290" fill="#ffa030"/>',
    ],
    [450, 370, 291],
  ));

test('wherever the aperture lies and however the sensor cuts it, nothing outside it is kept', async () => {
  const circle = fc.tuple(
    fc.integer({ min: 420, max: 480 }),
    fc.integer({ min: 330, max: 370 }),
    fc.integer({ min: 200, max: 400 }),
  );
  await fc.assert(
    fc.asyncProperty(circle, (place) =>
      expectOnlyRetina([retina(...place), '<text x="4" y="20" font-size="18" fill="#fff">Ann</text>'], place),
    ),
    { numRuns: 12 },
  );
});

test.each([
  ['two eyes', [retina(230, 350, 210), retina(670, 350, 210), text(280, 40, '#fff')], 'several pictures'],
  ['text that runs onto the retina', [retina(), text(20, 300, '#fff')], 'marks at the rim'],
  [
    'text in a wide, faint glow',
    [
      '<circle cx="450" cy="370" r="350" fill="#120803"/>',
      retina(),
      `<text x="745" y="370" font-size="12" fill="#fff">0042</text>`,
    ],
    'marks at the rim',
  ],
  ['a retina that fills the frame', [page('#b5531c'), text(10, 30, '#fff')], 'no rim'],
  ['a square crop', ['<rect x="150" y="80" width="600" height="560" fill="#b5531c"/>'], 'no rim'],
])('no aperture is given for %s', async (_, shapes, doubt) => {
  expect(await apertureOf(...shapes)).toBe(doubt);
});

test('an ellipse is fitted through its points, among as many strays', () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  const any = fc.record({
    x: between(200, 300),
    y: between(200, 300),
    across: between(80, 200),
    down: between(80, 200),
  });
  const strays = fc.array(fc.record({ x: between(0, 500), y: between(0, 500) }), {
    maxLength: 60,
    size: 'max',
  });
  fc.assert(
    fc.property(any, strays, (wanted, others) => {
      const points = Array.from({ length: 60 }, (_, i) => ({
        x: wanted.x + wanted.across * Math.cos(i / 10),
        y: wanted.y + wanted.down * Math.sin(i / 10),
      }));
      const found = fitEllipse([...others, ...points], { x: 250, y: 250 }, 1);
      for (const key of ['x', 'y', 'across', 'down'] as const)
        expect(found?.[key]).toBeCloseTo(wanted[key], 0);
    }),
    { numRuns: 25 },
  );
});
