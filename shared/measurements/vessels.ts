// Measures of a vessel mask. docs/measurements.md defines each.
import { distance, type Point, type Size } from '../geometry.ts';
import { area, forEachSpan, type Mask } from '../masks/mask.ts';
import { centreLines } from './skeleton.ts';

export interface VesselMeasures {
  density: number | null;
  /** In pixels. */
  calibre: number | null;
  tortuosity: number | null;
  fractalDimension: number | null;
}

/** A line is measured between every so many of its pixels, or its staircase would add up to 8%. */
const STRIDE = 6;
/** In calibres. Shorter stretches are straight for want of room to bend. */
const SHORTEST_BEND = 5;
/** The boxes' sides, as shares of the field's width, so that the camera's resolution does not matter. */
const BOXES = [4, 8, 16, 32, 64, 128, 256].map((across) => 1 / across);

const total = (values: number[]): number => values.reduce((a, b) => a + b, 0);

function lengthOf(points: Point[]): number {
  const stops = points.filter((_, i) => i % STRIDE === 0 || i === points.length - 1);
  return total(stops.slice(1).map((point, i) => distance(point, stops[i])));
}

/** The slope of the logarithm of the number of boxes that the mask touches, against that of their number across. */
export function boxDimension(mask: Mask, width: number, sides: readonly number[]): number | null {
  if (mask.length === 0 || sides.length < 2) return null;
  const points = sides.map((side) => {
    const touched = new Set<number>();
    forEachSpan(mask, width, (y, left, right) => {
      for (let column = Math.floor(left / side); column * side < right; column++)
        touched.add(Math.floor(y / side) * width + column);
    });
    return { x: -Math.log(side), y: Math.log(touched.size) };
  });
  const mean = total(points.map(({ x }) => x)) / points.length;
  return total(points.map(({ x, y }) => (x - mean) * y)) / total(points.map(({ x }) => (x - mean) ** 2));
}

/** `field` is the retina that the photo shows: its area, and its width, in pixels. */
export function measureVessels(
  mask: Mask,
  photo: Size,
  field: { area: number; width: number },
): VesselMeasures {
  const lines = centreLines(mask, photo).map((points) => ({
    arc: lengthOf(points),
    chord: distance(points[0], points[points.length - 1]),
  }));
  const length = total(lines.map(({ arc }) => arc));
  const calibre = length > 0 ? area(mask) / length : null;
  // A closed loop has no chord.
  const long = lines.filter(({ arc, chord }) => arc >= SHORTEST_BEND * (calibre ?? 0) && chord > 0);
  return {
    density: field.area > 0 ? area(mask) / field.area : null,
    calibre,
    tortuosity:
      long.length > 0 ? total(long.map(({ arc }) => arc)) / total(long.map(({ chord }) => chord)) : null,
    fractalDimension: boxDimension(
      mask,
      photo.width,
      BOXES.map((share) => Math.round(share * field.width)).filter((side) => side >= 1),
    ),
  };
}
