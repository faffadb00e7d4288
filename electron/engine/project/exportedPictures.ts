// The pictures of an export. They are decoded or encoded, so these run in a worker.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import sharp from 'sharp';
import type { Size } from '../../../shared/geometry.ts';
import { LAYER_COLOURS, LAYERS, type Layer } from '../../../shared/layers.ts';
import { compose, PLAIN } from '../../../shared/masks/compose.ts';
import { toPixels, type Mask } from '../../../shared/masks/mask.ts';
import { greyImage, writeImage } from '../formats/maskImages.ts';
import { decodePhoto, toSharp } from '../formats/photo.ts';
import { readOriginal, type StoredPhoto } from './photoFiles.ts';

/** The original bytes, unless other programs might not see the upright picture that the masks fit. Returns the extension. */
export async function exportPhoto(folder: string, photo: StoredPhoto, stem: string): Promise<string> {
  const bytes = await readOriginal(folder, photo);
  const extension = photo.displayable ? `.${photo.format}` : '.png';
  await mkdir(dirname(stem), { recursive: true });
  await writeFile(
    stem + extension,
    photo.displayable
      ? bytes
      : await toSharp(await decodePhoto(bytes))
          .png()
          .toBuffer(),
  );
  return extension;
}

export function exportMask(mask: Mask, photo: Size, path: string): Promise<void> {
  // sharp's TIFF is lossy unless it is told otherwise.
  return writeImage(
    path,
    greyImage(toPixels(mask, photo), photo).tiff({ compression: 'ccittfax4', bitdepth: 1 }),
  );
}

export async function exportOverlay(
  folder: string,
  photo: StoredPhoto,
  masks: Partial<Record<Layer, Mask>>,
  path: string,
): Promise<void> {
  const { width, height } = photo;
  const rgba = await toSharp(await decodePhoto(await readOriginal(folder, photo)))
    .ensureAlpha()
    .raw()
    .toBuffer();
  const washes = LAYERS.toReversed().flatMap((layer) => {
    const mask = masks[layer];
    return mask ? [{ mask, colour: LAYER_COLOURS[layer], outline: false }] : [];
  });
  const pixels = new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length);
  compose(pixels, { x: 0, y: 0, width, height, zoom: 1 }, width, washes, { ...PLAIN, opacity: 0.55 });
  await writeImage(
    path,
    sharp(rgba, { raw: { width, height, channels: 4 } })
      .removeAlpha()
      .png({ compressionLevel: 3 }),
  );
}
