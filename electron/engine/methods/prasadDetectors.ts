// Prasad's vessels and lesions, by morphology. The paper gives no sizes or thresholds, and no procedure for exudates.
import { greatestIndex } from 'd3-array';
import { distance, type Size } from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import {
  area,
  fromPixels,
  intersect,
  measure,
  subtract,
  toPixels,
  unionAll,
  type Mask,
} from '../../../shared/masks/mask.ts';
import { prasadEnhanced } from '../imaging/enhancements.ts';
import { greenOf, type Grey } from '../imaging/grey.ts';
import { cannyEdges, claheOf, medianFiltered, morphed } from '../imaging/greyOps.ts';
import type { Crop } from '../imaging/retina.ts';

/** In pixels and grey levels of the paper's 720 × 560 picture. test/bench/prasad.ts chooses them on training masks. */
export const SIZES = {
  vessels: { disc: 13, level: 16, leastArea: 200 },
  red: { edges: 100, closing: 3, margin: 5, opening: 1, darker: 15, largestMicroaneurysm: 30 },
  exudates: { disc: 5, level: 6, leastArea: 1, margin: 9 },
};
const BORDER = 15;
/** Around the brightest place, which is taken for the optic disc. */
const DISC = { window: 31, reach: 60 };
const BACKGROUND_WINDOW = 25;

/** The pictures that the detectors share. */
export interface Prepared {
  green: Grey;
  enhanced: Grey;
  complement: Grey;
  /** The field, without its rim. */
  within: Mask;
}

async function shaped(
  mask: Mask,
  size: Size,
  ...how: [Parameters<typeof morphed>[1], number]
): Promise<Mask> {
  const { width, height } = size;
  return fromPixels((await morphed({ width, height, values: toPixels(mask, size) }, ...how)).values);
}

export async function prepare(field: Crop): Promise<Prepared> {
  const green = await medianFiltered(greenOf(field), 3);
  return {
    green,
    enhanced: await prasadEnhanced(field),
    complement: await claheOf({ ...green, values: green.values.map((value) => 255 - value) }),
    within: await shaped(fromPixels(field.inside), field, 'ERODE', BORDER),
  };
}

export async function findVessels({ complement, within }: Prepared, sizes = SIZES.vessels): Promise<Mask> {
  const ridges = fromPixels((await morphed(complement, 'TOPHAT', sizes.disc)).values, sizes.level);
  const patches = components(intersect(ridges, within), complement.width);
  return unionAll(patches.filter((patch) => area(patch) >= sizes.leastArea));
}

export async function findRedLesions(
  { enhanced, within }: Prepared,
  vessels: Mask,
  sizes = SIZES.red,
): Promise<{ edges: Mask; microaneurysms: Mask[]; haemorrhages: Mask[] }> {
  const edges = intersect(
    fromPixels((await cannyEdges(enhanced, sizes.edges / 2, sizes.edges)).values),
    within,
  );
  // A vessel's edges lie just outside it.
  const apart = subtract(
    await shaped(edges, enhanced, 'CLOSE', sizes.closing),
    await shaped(vessels, enhanced, 'DILATE', sizes.margin),
  );
  // Edges surround bright spots too.
  const background = await medianFiltered(enhanced, BACKGROUND_WINDOW);
  const isDark = (spot: Mask): boolean => {
    const { x, y } = measure(spot, enhanced.width).centre;
    const at = Math.floor(y) * enhanced.width + Math.floor(x);
    return background.values[at] - enhanced.values[at] >= sizes.darker;
  };
  const spots = components(await shaped(apart, enhanced, 'OPEN', sizes.opening), enhanced.width).filter(
    isDark,
  );
  const isSmall = (spot: Mask): boolean => area(spot) <= sizes.largestMicroaneurysm;
  return {
    edges,
    microaneurysms: spots.filter(isSmall),
    haemorrhages: spots.filter((spot) => !isSmall(spot)),
  };
}

export async function findExudates(
  { green, within }: Prepared,
  vessels: Mask,
  sizes = SIZES.exudates,
): Promise<Mask[]> {
  const { width } = green;
  // Closing first, or the retina between two vessels would stand out as bright.
  const peaks = await morphed(await morphed(green, 'CLOSE', sizes.margin), 'TOPHAT', sizes.disc);
  const brightest = greatestIndex((await medianFiltered(green, DISC.window)).values) ?? 0;
  const disc = { x: brightest % width, y: Math.floor(brightest / width) };
  const bright = subtract(intersect(fromPixels(peaks.values, sizes.level), within), vessels);
  return components(bright, width).filter(
    (patch) => area(patch) >= sizes.leastArea && distance(measure(patch, width).centre, disc) > DISC.reach,
  );
}
