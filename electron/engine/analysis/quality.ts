import { SMALLEST_RETINA, type UngradableCause } from '../../../shared/causes.ts';
import type { Crop } from '../imaging/retina.ts';
import { distance, toCrop, type Point, type Square } from '../../../shared/geometry.ts';
import { fromPixels, measure } from '../../../shared/masks/mask.ts';
import type { ProbabilityMap } from '../../../shared/masks/proposal.ts';
import { range } from 'd3-array';

/** Few validation photos fall below either (docs/accuracy.md). */
const FEWEST_VESSELS = 0.03;
const LEAST_SHARPNESS = 0.33;
const CERTAINLY_REFERABLE = 0.9;
/** The macula's radius as a share of the field's width, and the limits on its brightness relative to the whole retina. */
const MACULA = { radius: 0.06, darkest: 0.25, brightest: 2 };

export interface View {
  retinaWidth: number;
  monochrome: boolean;
  /** The field network's verdicts. */
  isRetina: boolean;
  clear: boolean;
  partial: boolean;
  /** True if the macula lies in the field and nothing hides it. */
  macula: boolean;
  /** The share of the retina that vessels cover. */
  vesselShare: number;
  sharpness: number;
}

/** True for one channel under any tint, which is how red-free photos and angiograms are saved. */
export function isMonochrome({ pixels, inside }: Crop): boolean {
  let coloured = 0;
  let all = 0;
  for (let i = 0; i < inside.length; i++) {
    if (!inside[i]) continue;
    const red = pixels[i * 3];
    const green = pixels[i * 3 + 1];
    const blue = pixels[i * 3 + 2];
    const grey = Math.max(red, green, blue) - Math.min(red, green, blue) <= 3;
    const greenOnly = green > 2 * Math.max(red, blue);
    all++;
    if (!grey && !greenOnly) coloured++;
  }
  return coloured < 0.05 * all;
}

/**
 * True where much of the field is blacked out. A whole one fills 79% of its square. A sensor's edges take that down
 * to about 60%, but evenly on both sides, as a lid or a misplaced pupil does not.
 */
export function isPartial({ inside, width }: Crop): boolean {
  const field = measure(fromPixels(inside), width);
  const share = field.area / inside.length;
  const lopsided = distance(field.centre, { x: width / 2, y: width / 2 }) > 0.012 * width;
  return share < (lopsided ? 0.62 : 0.5);
}

/** False where the macula lies in a deep shadow or a flash. */
export function isLitAround({ pixels, inside, width }: Crop, square: Square, fovea: Point): boolean {
  const centre = toCrop(fovea, square, width);
  const [near, all] = [0, 1].map(() => ({ light: 0, count: 0 }));
  for (let i = 0; i < inside.length; i++) {
    if (!inside[i]) continue;
    const isNear =
      Math.hypot((i % width) - centre.x, Math.floor(i / width) - centre.y) <= MACULA.radius * width;
    for (const part of isNear ? [near, all] : [all]) {
      part.light += pixels[3 * i] + pixels[3 * i + 1] + pixels[3 * i + 2];
      part.count++;
    }
  }
  const share = near.light / near.count / (all.light / all.count);
  return share >= MACULA.darkest && share <= MACULA.brightest;
}

/** True where one side of the field has next to none of the vessels, whatever it is that hides them. */
export function hasBlindSide({ values, size }: ProbabilityMap, level: number): boolean {
  const sides = range(8).map((n) => ({
    x: Math.cos((n * Math.PI) / 4),
    y: Math.sin((n * Math.PI) / 4),
    count: 0,
  }));
  let all = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < level) continue;
    const x = (i % size) / size - 0.5;
    const y = Math.floor(i / size) / size - 0.5;
    for (const side of sides) if (x * side.x + y * side.y > 0.06) side.count++;
    all++;
  }
  return sides.some(({ count }) => count < 0.01 * all);
}

/**
 * How much of the step at a vessel's edge is taken within two pixels rather than eight: a quarter if it is a blur.
 * Vessels survive blur that hides every microaneurysm, so their being found is not enough.
 */
export function edgeSharpness({ pixels, inside, width }: Crop, vessels: Uint8Array, level: number): number {
  const rise = (i: number, by: number): number =>
    Math.abs(pixels[(i + by) * 3 + 1] - pixels[(i - by) * 3 + 1]);
  let near = 0;
  let far = 0;
  for (const step of [1, width]) {
    for (let i = 6 * step; i < vessels.length - 6 * step; i++) {
      if (
        vessels[i] >= level === vessels[i + step] >= level ||
        !inside[i - 6 * step] ||
        !inside[i + 6 * step]
      )
        continue;
      near += rise(i, step);
      far += rise(i, 4 * step);
    }
  }
  return far > 0 ? near / far : 0;
}

/** `largeLesions` are sure haemorrhages and exudates, which are still told from artefacts in a poor photo. */
export const isPlainlyReferable = (referableProbability: number, largeLesions: number): boolean =>
  referableProbability >= CERTAINLY_REFERABLE && largeLesions >= 3;

/** Why a field cannot be graded even for what it shows, or null if it can. */
export function whyUngradable(view: View, plainlyReferable: boolean): UngradableCause | null {
  if (!view.isRetina) return 'emptyField';
  if (view.monochrome) return 'monochrome';
  if (view.retinaWidth < SMALLEST_RETINA) return 'tooSmall';
  // Referable disease that is visible overrides poor quality.
  if (plainlyReferable) return null;
  if (!view.clear) return 'unclear';
  if (view.partial) return 'partial';
  if (view.vesselShare < FEWEST_VESSELS) return 'fewVessels';
  if (view.sharpness < LEAST_SHARPNESS) return 'blurred';
  return null;
}
