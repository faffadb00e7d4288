// The colour, edge and texture descriptors that image retrieval has long used. Each leaves out the camera's surround.
import { sum } from 'd3-array';
import type { Grey } from './grey.ts';
import { withOpenCv } from './opencv.ts';
import type { Crop } from './retina.ts';

const DISTANCES = [1, 3, 5, 7];

function shares(counts: Float64Array): number[] {
  const all = sum(counts) || 1;
  return Array.from(counts, (count) => count / all);
}

function converted(
  { pixels, width, height }: Crop,
  to: 'COLOR_RGB2Lab' | 'COLOR_RGB2HSV_FULL',
): Promise<Uint8Array> {
  return withOpenCv((cv, own) => {
    const image = own(new cv.Mat(height, width, cv.CV_8UC3));
    image.data.set(pixels);
    cv.cvtColor(image, image, cv[to] as number);
    return image.data.slice();
  });
}

/** 64 values: four levels of each of L, a and b. */
export async function labHistogram(crop: Crop): Promise<number[]> {
  const lab = await converted(crop, 'COLOR_RGB2Lab');
  const counts = new Float64Array(64);
  // A fundus spans only this part of a and b. Over their whole range it would fall in one or two bins.
  const level = (value: number): number => Math.min(3, Math.max(0, (value - 128) >> 4));
  for (let i = 0; i < crop.inside.length; i++)
    if (crop.inside[i]) counts[(lab[i * 3] >> 6) * 16 + level(lab[i * 3 + 1]) * 4 + level(lab[i * 3 + 2])]++;
  return shares(counts);
}

/** 144 values: for 36 colours and four distances, the chance that a pixel that far away has the same colour. */
export async function autoCorrelogram(crop: Crop): Promise<number[]> {
  const hsv = await converted(crop, 'COLOR_RGB2HSV_FULL');
  const { inside, width } = crop;
  // Red lies at both ends of the hue circle, so the four hues are purple-red, red, orange, and the rest.
  const hue = (value: number): number => (value >= 192 ? 0 : value < 12 ? 1 : value < 24 ? 2 : 3);
  const colours = inside.map(
    (_, i) => hue(hsv[i * 3]) * 9 + ((hsv[i * 3 + 1] * 3) >> 8) * 3 + ((hsv[i * 3 + 2] * 3) >> 8),
  );
  return DISTANCES.flatMap((distance) => {
    const same = new Float64Array(36);
    const all = new Float64Array(36);
    for (const step of [distance, distance * width]) {
      for (let i = 0; i + step < colours.length; i++) {
        if (!inside[i] || !inside[i + step] || (step < width && (i % width) + step >= width)) continue;
        all[colours[i]]++;
        all[colours[i + step]]++;
        if (colours[i] === colours[i + step]) same[colours[i]] += 2;
      }
    }
    return Array.from(same, (count, colour) => count && count / all[colour]);
  });
}

/** 73 values: the shares of pixels on an edge of each direction, in steps of 5°, and on none. */
export function edgeDirections({ values, width }: Grey, edges: Grey, inside: Uint8Array): number[] {
  const counts = new Float64Array(73);
  for (let i = width; i < values.length - width; i++) {
    if (!inside[i]) continue;
    const turn =
      edges.values[i] &&
      Math.atan2(values[i + width] - values[i - width], values[i + 1] - values[i - 1]) / (2 * Math.PI);
    counts[edges.values[i] ? Math.floor((turn + 1) * 72) % 72 : 72]++;
  }
  return shares(counts);
}

function haarBands(band: Float32Array): Float32Array[] {
  const half = Math.sqrt(band.length) / 2;
  return [
    [1, 1],
    [-1, 1],
    [1, -1],
    [-1, -1],
  ].map(([across, down]) =>
    new Float32Array(half * half).map((_, i) => {
      const at = 4 * half * Math.floor(i / half) + 2 * (i % half);
      return (
        (band[at] + across * band[at + 1] + down * (band[at + 2 * half] + across * band[at + 2 * half + 1])) /
        2
      );
    }),
  );
}

/** 128 values: the mean and deviation of the magnitudes in the 64 bands of a three-level Haar packet. */
export function waveletTexture({ values }: Grey): number[] {
  const bands = haarBands(Float32Array.from(values)).flatMap(haarBands).flatMap(haarBands);
  return bands.flatMap((band) => {
    const mean = sum(band, Math.abs) / band.length;
    return [mean, Math.sqrt(Math.max(0, sum(band, (value) => value * value) / band.length - mean * mean))];
  });
}
