import type { Crop } from '../imaging/retina.ts';

/** In the photo's pixels. The smallest retinas that the grader was trained on are about 450 across. */
const SMALLEST_RETINA = 400;
/** Share of the retina. Fine vessels fade from view along with fine lesions. */
const FEWEST_VESSELS = 0.03;
const CERTAINLY_REFERABLE = 0.9;

export interface Evidence {
  retinaWidth: number;
  monochrome: boolean;
  /** The field network's verdict. */
  clear: boolean;
  vesselShare: number;
  referableProbability: number;
  /** Haemorrhages and exudates, which are still told from artefacts in a poor photo. */
  largeLesions: number;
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

/** Why a retina cannot be graded, or null if it can. */
export function whyUngradable(evidence: Evidence): string | null {
  if (evidence.monochrome)
    return 'The photo has one colour channel, and the models grade only colour photos.';
  if (evidence.retinaWidth < SMALLEST_RETINA) {
    return `The retina is under ${SMALLEST_RETINA} pixels across, too few to show small lesions.`;
  }
  // Referable disease that is visible overrides poor quality.
  if (evidence.referableProbability >= CERTAINLY_REFERABLE && evidence.largeLesions >= 3) return null;
  if (!evidence.clear) return 'The view is too blurred, dark, washed out or covered.';
  if (evidence.vesselShare < FEWEST_VESSELS) return 'Too few vessels can be seen to rule out small lesions.';
  return null;
}
