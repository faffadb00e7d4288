// A photo with its field of view marked, in the two framings that the published methods use.
import type { Size } from '../../../shared/geometry.ts';
import { toPixels } from '../../../shared/masks/mask.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import type { Picture } from '../formats/photo.ts';
import { Problem } from '../problem.ts';
import { fitted } from './grey.ts';
import { cutSquare, findRetina, scaleCrop, type Crop } from './retina.ts';

/** The whole photo, fitted to a box. Where no field stands out, all of it is inside. */
export async function wholeField(photo: Picture, box: Size): Promise<Crop> {
  const small = await fitted(photo, box);
  const retina = await findRetina(small);
  const inside = retina
    ? toPixels(polygon(retina.outline, small), small)
    : new Uint8Array(small.width * small.height).fill(255);
  return { ...small, inside };
}

export async function squareField(photo: Picture, side: number): Promise<Crop> {
  const retina = await findRetina(photo);
  if (!retina) throw new Problem('Nothing in the picture stands out as a field of view.');
  return scaleCrop(cutSquare(photo, retina.square), retina, side);
}
