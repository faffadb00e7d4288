import { expect, test } from 'vitest';
import { fromPixels, union } from '../../shared/masks/mask.ts';
import { ellipse } from '../../shared/masks/shapes.ts';
import { inUnit, measurePhoto, patchesOf } from '../../shared/measurements/photo.ts';
import { boxDimension, measureVessels } from '../../shared/measurements/vessels.ts';
import { layerTable, OFFERED_LAYERS } from '../../shared/ownLayers.ts';
import { rectangle } from '../support/masks.ts';

const size = { width: 512, height: 512 };
const field = { area: 512 * 512, width: 512 };
const drawn = (marks: (x: number, y: number) => boolean) =>
  fromPixels(Uint8Array.from({ length: 512 * 512 }, (_, i) => Number(marks(i % 512, i >> 9))));
const near = (value: number | null | undefined, truth: number, share: number) =>
  expect(Math.abs((value ?? 0) / truth - 1)).toBeLessThan(share);

test.for([0, 20, 45, 70, 90].flatMap((degrees) => [5, 11].map((width) => ({ degrees, width }))))(
  'a straight vessel $width wide at $degrees° has that calibre, and no tortuosity',
  ({ degrees, width }) => {
    const [sin, cos] = [Math.sin, Math.cos].map((of) => of((degrees * Math.PI) / 180));
    const mask = drawn(
      (x, y) =>
        Math.abs((y - 256) * cos - (x - 256) * sin) < width / 2 &&
        Math.abs((x - 256) * cos + (y - 256) * sin) < 220,
    );
    const { calibre, tortuosity, density } = measureVessels(mask, size, field);
    near(calibre, width, 0.06);
    near(tortuosity, 1, 0.01);
    near(density, (440 * width) / field.area, 0.04);
  },
);

test('a half circle has a tortuosity of π/2', () => {
  near(
    measureVessels(
      drawn((x, y) => y < 300 && Math.abs(Math.hypot(x - 256, y - 300) - 200) < 3),
      size,
      field,
    ).tortuosity,
    Math.PI / 2,
    0.02,
  );
});

test('a line, a square and Sierpiński’s triangle have their known dimensions', () => {
  const dimension = (marks: Parameters<typeof drawn>[0]) =>
    boxDimension(drawn(marks), 512, [2, 4, 8, 16, 32, 64, 128]);
  expect(dimension((_, y) => y === 7)).toBeCloseTo(1);
  expect(dimension(() => true)).toBeCloseTo(2);
  expect(dimension((x, y) => (x & y) === 0)).toBeCloseTo(Math.log2(3));
});

test('lesions are placed by the disc and fovea, and the cup is measured against the disc', () => {
  const table = layerTable(OFFERED_LAYERS.map((layer) => ({ ...layer, key: null })));
  const layer = (code: string, mask: Uint32Array) => ({
    layer: code,
    source: 'A',
    vessels: null,
    patches: patchesOf(mask, 512),
  });
  const dot = (x: number, y: number) => rectangle(x - 1, y - 1, 2, 2, size);
  const layers = [
    layer('OD', ellipse({ x: 370, y: 226, width: 60, height: 60 }, size)),
    layer('OC', ellipse({ x: 385, y: 241, width: 30, height: 30 }, size)),
    // The last two touch at a corner.
    layer('NV', [dot(250, 216), dot(260, 256), dot(150, 258), dot(450, 400), dot(452, 402)].reduce(union)),
  ];
  const measured = measurePhoto(layers, table, {
    fovea: { x: 250, y: 256 },
    eye: null,
    micronsPerPixel: null,
  });
  expect(measured).toMatchObject({
    eye: 'right',
    cupToDisc: { vertical: 0.5, area: expect.closeTo(0.25) as unknown },
  });
  expect(measured.layers[2]).toMatchObject({
    nearest: 10,
    area: 20,
    lesions: [
      { zone: 'inner superior' },
      { zone: 'centre' },
      { zone: 'outer temporal' },
      { zone: 'outside', area: 8, quadrant: 'Lower nasal' },
    ],
  });
  expect(inUnit(30, 'dd', measured)).toBeCloseTo(0.5);
  expect([inUnit(20, 'um', measured, 2), inUnit(20, 'um', { ...measured, micronsPerPixel: 3 }, 2)]).toEqual([
    null,
    180,
  ]);
});
