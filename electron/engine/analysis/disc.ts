import type { RetinaFindings } from '../../../shared/findings.ts';
import { convexHull, distance, isWithin, type Point, type Square } from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import {
  area,
  EMPTY,
  forEachSpan,
  fromPixels,
  measure,
  overlaps,
  toPixels,
  type Mask,
} from '../../../shared/masks/mask.ts';
import { proposedMask, type ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { Picture } from '../formats/photo.ts';
import { cutSquare, scaleCrop, type Retina } from '../imaging/retina.ts';
import type { Network } from '../networks/network.ts';
import { segment } from './segment.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import { greatest, range } from 'd3-array';

/** As shares of the field's width. A disc is about a seventh of a 45° field, and a quarter of a 30° one. */
const FIRST_LOOK = 0.36;
const SMALLEST_DISC = 0.05;
/** The share of its close-up that the network has mostly seen a disc fill. */
const FILL = 0.48;
/** From the disc's centre to the fovea, in disc diameters. */
const TO_FOVEA = 2.6;
/** From the disc's centre, in its diameters. */
const NEAR_EDGE = 0.7;

export interface Disc {
  map: ProbabilityMap;
  disc: RetinaFindings['disc'];
}

function around({ x, y }: Point, side: number): Square {
  return { left: Math.round(x - side / 2), top: Math.round(y - side / 2), side: Math.ceil(side) };
}

/**
 * An eye has one disc, and it is convex. This clears the map's other patches, such as reflections and large exudates,
 * and fills the bites that a bright cup or a large vessel takes out of the outline.
 */
function oneConvexPatch(map: ProbabilityMap, threshold: number): ProbabilityMap {
  const { values, size } = map;
  const frame = { width: size, height: size };
  const level = Math.round(threshold * 255);
  const patch = greatest(components(fromPixels(values, level), size), area) ?? EMPTY;
  const ends: Point[] = [];
  forEachSpan(patch, size, (y, left, right) =>
    ends.push({ x: left + 0.5, y: y + 0.5 }, { x: right - 0.5, y: y + 0.5 }),
  );
  const filled = toPixels(polygon(convexHull(ends), frame), frame);
  // Cut low, so that the patch keeps the soft edge that a lower threshold would show.
  const halo = components(fromPixels(values, level / 4), size).find((each) => overlaps(each, patch)) ?? EMPTY;
  const kept = toPixels(halo, frame);
  return {
    ...map,
    values: values.map((value, i) => Math.max(value & kept[i], filled[i] && (level + 255) / 2)),
  };
}

function measureDisc(mask: Mask, width: number): Disc['disc'] {
  if (mask.length === 0) return null;
  const { centre, area } = measure(mask, width);
  return { ...centre, diameter: 2 * Math.sqrt(area / Math.PI) };
}

/** A disc that the field's edge cuts is outlined in part, or not at all. Its distance from the fovea then gives its size. */
function allowingForEdge(outlined: Disc['disc'], hint: Point, fovea: Point, retina: Retina): Disc['disc'] {
  const diameter = distance(hint, fovea) / TO_FOVEA;
  const isAtEdge = range(0, 2 * Math.PI, Math.PI / 8).some(
    (angle) =>
      !isWithin(retina.outline, {
        x: hint.x + NEAR_EDGE * diameter * Math.cos(angle),
        y: hint.y + NEAR_EDGE * diameter * Math.sin(angle),
      }),
  );
  const isWhole = outlined !== null && outlined.diameter >= 0.9 * diameter;
  return isAtEdge && !isWhole && diameter >= SMALLEST_DISC * retina.square.side
    ? { ...hint, diameter }
    : outlined;
}

/** Runs the disc network where the field network points, then again on a crop sized for the disc found there. */
export async function outlineDisc(
  picture: Picture,
  retina: Retina,
  { disc: hint, fovea }: Record<'disc' | 'fovea', Point | null>,
  network: Network,
): Promise<Disc> {
  const { input, thresholds } = network.card;
  const none = { map: { values: new Uint8Array(4), size: 2, square: retina.square }, disc: null };
  async function look(square: Square): Promise<Disc> {
    const crop = await scaleCrop(cutSquare(picture, square), { ...retina, square }, input.size);
    const map = oneConvexPatch((await segment([network], crop, square)).OD, thresholds.OD);
    const disc = measureDisc(proposedMask(map, picture, thresholds.OD), picture.width);
    return disc && disc.diameter >= SMALLEST_DISC * retina.square.side ? { map, disc } : none;
  }
  const first = hint && (await look(around(hint, FIRST_LOOK * retina.square.side))).disc;
  const { map, disc } = first ? await look(around(first, first.diameter / FILL)) : none;
  return { map, disc: hint && fovea ? allowingForEdge(disc, hint, fovea, retina) : disc };
}
