// Photos that are black outside the camera's aperture, where names are burned in. These run in a worker.
import { forEachSpan } from '../../../shared/masks/mask.ts';
import { writeImage } from '../formats/maskImages.ts';
import { toSharp, type Picture } from '../formats/photo.ts';
import { findAperture, type Doubt } from '../imaging/aperture.ts';
import { decodeOriginal, type StoredPhoto } from './photoFiles.ts';

/** Large enough to see a line of text on the retina. */
const PREVIEW_SIDE = 600;

async function withinAperture(folder: string, stored: StoredPhoto): Promise<Picture | Doubt> {
  const photo = await decodeOriginal(folder, stored);
  const aperture = await findAperture(photo);
  if (typeof aperture === 'string') return aperture;
  const pixels = new Uint8Array(photo.pixels.length);
  forEachSpan(aperture, photo.width, (y, left, right) => {
    const start = (y * photo.width + left) * 3;
    pixels.set(photo.pixels.subarray(start, start + (right - left) * 3), start);
  });
  return { ...photo, pixels };
}

/** Writes a PNG of the photo's size, or returns why it may not. */
export async function writeDeidentified(
  folder: string,
  stored: StoredPhoto,
  path: string,
): Promise<Doubt | null> {
  const photo = await withinAperture(folder, stored);
  if (typeof photo === 'string') return photo;
  await writeImage(path, toSharp(photo).png({ compressionLevel: 3 }));
  return null;
}

/** The same picture as a small JPEG. */
export async function previewDeidentified(folder: string, stored: StoredPhoto): Promise<Uint8Array | Doubt> {
  const photo = await withinAperture(folder, stored);
  if (typeof photo === 'string') return photo;
  return toSharp(photo).resize(PREVIEW_SIDE, PREVIEW_SIDE, { fit: 'contain' }).jpeg().toBuffer();
}
