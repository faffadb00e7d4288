import { distance, fromCrop, type Point, type Square } from '../../../shared/geometry.ts';
import type { Eye } from '../../../shared/screening/eye.ts';
import type { Landmarks } from '../../../shared/screening/fields.ts';

/** The odds factor that the disc's side of the fovea adds to the field network's answer, and the odds needed to name an eye. */
const ODDS_FROM_LANDMARKS = 50;
const ODDS_NEEDED = 2;

/** Where a square map peaks, to a fraction of a cell. */
export function peakOf(heat: Float32Array, threshold: number, square: Square): Point | null {
  const size = Math.sqrt(heat.length);
  const peak = Math.max(...heat);
  if (peak < threshold) return null;
  const cell = (i: number): Point => ({ x: (i % size) + 0.5, y: Math.floor(i / size) + 0.5 });
  const hottest = cell(heat.indexOf(peak));
  let x = 0;
  let y = 0;
  let total = 0;
  heat.forEach((value, i) => {
    const weight = distance(cell(i), hottest) <= 3 ? Math.max(0, value - peak / 4) : 0;
    [x, y, total] = [x + weight * cell(i).x, y + weight * cell(i).y, total + weight];
  });
  return fromCrop({ x: x / total, y: y / total }, square, size);
}

/** The disc lies nasal to the fovea, which in a right eye is to the right. */
export function whichEye(chanceOfRight: number, { disc, fovea }: Landmarks): Eye | null {
  const across = disc && fovea && Math.abs(disc.x - fovea.x) >= disc.diameter ? disc.x - fovea.x : 0;
  const odds = (chanceOfRight / (1 - chanceOfRight)) * ODDS_FROM_LANDMARKS ** Math.sign(across);
  return odds >= ODDS_NEEDED ? 'right' : odds <= 1 / ODDS_NEEDED ? 'left' : null;
}
