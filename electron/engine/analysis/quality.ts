import type { Crop } from '../imaging/retina.ts';

/** In the photo's pixels. The smallest retinas that the grader was trained on are about 450 across. */
const SMALLEST_RETINA = 400;
/** Both lie below what training photos reach (docs/accuracy.md). */
const FEWEST_VESSELS = 0.03;
const LEAST_SHARPNESS = 0.35;
const CERTAINLY_REFERABLE = 0.9;

export interface View {
  retinaWidth: number;
  monochrome: boolean;
  /** The field network's verdict. */
  clear: boolean;
  /** The disc or the fovea was found. */
  landmark: boolean;
  /** Of the retina. */
  vesselShare: number;
  sharpness: number;
}

/** True for one channel under any tint, which is how red-free photos and angiograms are saved. */
export function isMonochrome({ pixels, inside }: Crop): boolean {
  let [coloured, all] = [0, 0];
  for (let i = 0; i < inside.length; i++) {
    if (!inside[i]) continue;
    const [red, green, blue] = [pixels[i * 3], pixels[i * 3 + 1], pixels[i * 3 + 2]];
    const grey = Math.max(red, green, blue) - Math.min(red, green, blue) <= 3;
    const greenOnly = green > 2 * Math.max(red, blue);
    all++;
    if (!grey && !greenOnly) coloured++;
  }
  return coloured < 0.05 * all;
}

/**
 * How much of the step at a vessel's edge is taken within two pixels rather than eight: a quarter if it is a blur.
 * Vessels survive blur that hides every microaneurysm, so their being found is not enough.
 */
export function edgeSharpness({ pixels, inside, width }: Crop, vessels: Uint8Array, level: number): number {
  const rise = (i: number, by: number): number =>
    Math.abs(pixels[(i + by) * 3 + 1] - pixels[(i - by) * 3 + 1]);
  let [near, far] = [0, 0];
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

/**
 * Why a retina cannot be graded, or null if it can. `largeLesions` are sure haemorrhages and exudates, which are
 * still told from artefacts in a poor photo.
 */
export function whyUngradable(view: View, referableProbability: number, largeLesions: number): string | null {
  if (view.monochrome) return 'The photo has one colour channel, and the models grade only colour photos.';
  if (view.retinaWidth < SMALLEST_RETINA) {
    return `The retina is under ${SMALLEST_RETINA} pixels across, too few to show small lesions.`;
  }
  // Referable disease that is visible overrides poor quality.
  if (referableProbability >= CERTAINLY_REFERABLE && largeLesions >= 3) return null;
  if (!view.clear) return 'The view is too blurred, dark, washed out or covered.';
  if (!view.landmark) return 'Neither the disc nor the fovea can be seen.';
  if (view.vesselShare < FEWEST_VESSELS) return 'Too few vessels can be seen to rule out small lesions.';
  if (view.sharpness < LEAST_SHARPNESS) return 'The photo is too blurred to rule out small lesions.';
  return null;
}
