// Dust on a camera's sensor, which passes for microaneurysms. In the median of many eyes the retina cancels and it stays.
import { hash } from 'node:crypto';
import { distance, type Box, type Point, type Size } from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import { forEachSpan, fromPixels, measure, type Mask } from '../../../shared/masks/mask.ts';
import type { Picture } from '../formats/photo.ts';
import { shadingOf, STEP, UNLIT, type Shading } from './shading.ts';

/** A speck's core is at least this dark in the median eye, and dark in a majority of eyes by `AGREEMENT` standard errors. */
const LEAST_DEPTH = 0.015 / STEP;
const AGREEMENT = 4;
/** In the shading's pixels. Less is noise. */
const LEAST_AREA = 3;
/** As shares of the longer side. A wide core near the middle is the fovea, which a fixation light keeps in one place. */
const WIDEST = 0.04;
const WIDEST_IN_MIDDLE = 0.016;
const MIDDLE = 0.15;
/** The soft edge that is kept round a core. */
const HALO = 3;

/** In the shading's pixels, with the darkness of each, row by row. */
interface Speck extends Box {
  depths: number[];
}

export interface CameraProfile {
  id: string;
  /** The size of the shadings that the profile was learnt from. */
  size: Size;
  specks: Speck[];
}

/** What was divided out of one photo, in that photo's pixels. */
export interface RemovedDust {
  profile: string;
  spots: (Point & { radius: number })[];
}

/** For each pixel, its darkness in the median eye, and whether it is part of a core. */
function overEyes(shadings: readonly Shading[]): { medians: Int8Array; cores: Uint8Array } {
  const { length } = shadings[0].values;
  const medians = new Int8Array(length);
  const cores = new Uint8Array(length);
  const column = new Int8Array(shadings.length);
  for (let i = 0; i < length; i++) {
    let lit = 0;
    let dark = 0;
    for (const { values } of shadings) {
      if (values[i] === UNLIT) continue;
      column[lit++] = values[i];
      if (values[i] > 0) dark++;
    }
    if (lit < shadings.length / 2 || dark <= lit / 2) continue;
    medians[i] = column.subarray(0, lit).sort()[lit >> 1];
    cores[i] = Number(medians[i] >= LEAST_DEPTH && 2 * dark - lit >= AGREEMENT * Math.sqrt(lit));
  }
  return { medians, cores };
}

/** Takes its depths out of `medians`, so that where two specks' edges meet nothing is divided twice. */
function takeSpeck(core: Mask, medians: Int8Array, width: number): Speck {
  const { box } = measure(core, width);
  const speck = {
    x: box.x - HALO,
    y: box.y - HALO,
    width: box.width + 2 * HALO,
    height: box.height + 2 * HALO,
  };
  const depths = new Array<number>(speck.width * speck.height).fill(0);
  forEachSpan(core, width, (row, left, right) => {
    for (let y = row - HALO; y <= row + HALO; y++) {
      for (let x = left - HALO; x < right + HALO; x++) {
        depths[(y - speck.y) * speck.width + x - speck.x] += medians[y * width + x];
        medians[y * width + x] = 0;
      }
    }
  });
  return { ...speck, depths };
}

/** From shadings of different eyes, all of one size. Null for a clean camera. */
export function findDust(shadings: readonly Shading[]): CameraProfile | null {
  const { width, height } = shadings[0];
  const { medians, cores } = overEyes(shadings);
  const specks = components(fromPixels(cores), width)
    .filter((core) => {
      const { box, area, centre } = measure(core, width);
      const side = Math.max(width, height);
      const central = distance(centre, { x: width / 2, y: height / 2 }) < MIDDLE * side;
      return (
        area >= LEAST_AREA && Math.max(box.width, box.height) <= (central ? WIDEST_IN_MIDDLE : WIDEST) * side
      );
    })
    .map((core) => takeSpeck(core, medians, width));
  if (specks.length === 0) return null;
  return { id: `c-${hash('sha256', JSON.stringify(specks)).slice(0, 10)}`, size: { width, height }, specks };
}

/** False for a photo from another camera of this size, or one taken after the camera was cleaned. */
function showsSpeck({ x, y, width, depths }: Speck, shading: Shading): boolean {
  let found = 0;
  let expected = 0;
  depths.forEach((depth, i) => {
    const darkness = shading.values[(y + Math.floor(i / width)) * shading.width + x + (i % width)];
    if (darkness === UNLIT) return;
    found += depth * darkness;
    expected += depth * depth;
  });
  return found > 0.4 * expected;
}

function divideOut({ pixels, width }: Picture, speck: Speck, scale: Point): void {
  const depthAt = (x: number, y: number): number =>
    x < 0 || y < 0 || x >= speck.width || y >= speck.height ? 0 : speck.depths[y * speck.width + x];
  for (let y = Math.floor(speck.y * scale.y); y < (speck.y + speck.height) * scale.y; y++) {
    for (let x = Math.floor(speck.x * scale.x); x < (speck.x + speck.width) * scale.x; x++) {
      const u = (x + 0.5) / scale.x - 0.5 - speck.x;
      const v = (y + 0.5) / scale.y - 0.5 - speck.y;
      const column = Math.floor(u);
      const row = Math.floor(v);
      const across = (at: number): number =>
        depthAt(column, at) * (column + 1 - u) + depthAt(column + 1, at) * (u - column);
      const light = 1 - STEP * (across(row) * (row + 1 - v) + across(row + 1) * (v - row));
      for (let at = 3 * (y * width + x), c = 0; c < 3; c++)
        pixels[at + c] = Math.min(255, Math.round(pixels[at + c] / light));
    }
  }
}

/** Changes the decoded pixels, and never a file. Null if the photo does not show most of this dust, and is left as it is. */
export async function removeDust(
  photo: Picture,
  { id, size, specks }: CameraProfile,
): Promise<RemovedDust | null> {
  const shading = await shadingOf(photo);
  if (shading.width !== size.width || shading.height !== size.height) return null;
  const shown = specks.filter((speck) => showsSpeck(speck, shading));
  if (shown.length <= specks.length / 2) return null;
  const scale = { x: photo.width / size.width, y: photo.height / size.height };
  for (const speck of shown) divideOut(photo, speck, scale);
  const spots = shown.map(({ x, y, width, height }) => ({
    x: Math.round((x + width / 2) * scale.x),
    y: Math.round((y + height / 2) * scale.y),
    radius: Math.round((Math.max(width, height) / 2) * scale.x),
  }));
  return { profile: id, spots };
}
