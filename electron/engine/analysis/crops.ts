import type { Picture } from '../formats/photo.ts';
import { cutSquare, scaleCrop, type Crop, type Retina } from '../imaging/retina.ts';

/** Crops a retina at any size up to `largest`, each size once. */
export function cropper(picture: Picture, retina: Retina, largest: number): (size: number) => Promise<Crop> {
  const cut = cutSquare(picture, retina.square);
  const crops = new Map<number, Promise<Crop>>();
  async function make(size: number): Promise<Crop> {
    // Shrinking a large photo once is enough; a small one must not be enlarged and shrunk again.
    return scaleCrop(size < largest && cut.width > largest ? await cropAt(largest) : cut, retina, size);
  }
  function cropAt(size: number): Promise<Crop> {
    const crop = crops.get(size) ?? make(size);
    crops.set(size, crop);
    return crop;
  }
  return cropAt;
}
