import { distance, fromCrop, type Point, type Size, type Square } from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import { area, fromPixels, measure, toPixels } from '../../../shared/masks/mask.ts';
import { proposedMask, type ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { RetinaFindings } from '../../../shared/findings.ts';

/** A disc is about a seventh of a 45° field across. As shares of the field's width: */
const SMALLEST_DISC = 0.05;
const FURTHEST_FROM_HINT = 0.12;

/** Where one channel of the field network's two-channel map peaks, to a fraction of a cell. */
export function peakOf(maps: Float32Array, channel: number, threshold: number, square: Square): Point | null {
  const heat = maps.filter((_, i) => i % 2 === channel);
  const size = Math.sqrt(heat.length);
  const peak = Math.max(...heat);
  if (peak < threshold) return null;
  const cell = (i: number): Point => ({ x: (i % size) + 0.5, y: Math.floor(i / size) + 0.5 });
  const hottest = cell(heat.indexOf(peak));
  let [x, y, total] = [0, 0, 0];
  heat.forEach((value, i) => {
    const weight = distance(cell(i), hottest) <= 3 ? Math.max(0, value - peak / 4) : 0;
    [x, y, total] = [x + weight * cell(i).x, y + weight * cell(i).y, total + weight];
  });
  return fromCrop({ x: x / total, y: y / total }, square, size);
}

/** An eye has one disc. This clears the map's other bright patches, such as reflections and large exudates. */
export function keepOneDisc(map: ProbabilityMap, threshold: number, hint: Point | null): ProbabilityMap {
  const { values, size, square } = map;
  // Cut low, so that the patch keeps the soft edge that a lower threshold would show.
  const halo = fromPixels(values, (threshold * 255) / 4);
  const disc = components(halo, size)
    .filter((patch) => area(patch) >= (Math.PI / 4) * (SMALLEST_DISC * size) ** 2)
    .filter((patch) => {
      const centre = fromCrop(measure(patch, size).centre, square, size);
      return hint === null || distance(centre, hint) <= FURTHEST_FROM_HINT * square.side;
    })
    .sort((a, b) => area(b) - area(a))
    .at(0);
  const kept = disc ? toPixels(disc, { width: size, height: size }) : new Uint8Array(values.length);
  return { ...map, values: values.map((value, i) => value & kept[i]) };
}

export function measureDisc(map: ProbabilityMap, photo: Size, threshold: number): RetinaFindings['disc'] {
  const mask = proposedMask(map, photo, threshold);
  if (mask.length === 0) return null;
  const shape = measure(mask, photo.width);
  return { ...shape.centre, diameter: 2 * Math.sqrt(shape.area / Math.PI) };
}
