// The pictures of an export. They are decoded or encoded, so these run in a worker.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import sharp from 'sharp';
import type { Size } from '../../../shared/geometry.ts';
import type { Layer, LayerTable } from '../../../shared/layers.ts';
import { compose, PLAIN } from '../../../shared/masks/compose.ts';
import { toPixels, type Mask } from '../../../shared/masks/mask.ts';
import { greyImage, writeImage } from '../formats/maskImages.ts';
import { contentHash, toSharp } from '../formats/photo.ts';
import { withoutMetadata } from '../formats/withoutMetadata.ts';
import { decodeOriginal, readOriginal, type StoredPhoto } from './photoFiles.ts';

/** Always a file in which other programs see the upright picture that the masks fit. */
export async function exportPhoto(
  folder: string,
  photo: StoredPhoto,
  stem: string,
  keepMetadata: boolean,
): Promise<Pick<StoredPhoto, 'format' | 'hash'>> {
  const original = await readOriginal(folder, photo);
  const { bytes, format } =
    keepMetadata && photo.displayable
      ? { bytes: original, format: photo.format }
      : await withoutMetadata(original, photo);
  await mkdir(dirname(stem), { recursive: true });
  await writeFile(`${stem}.${format}`, bytes);
  return { format, hash: contentHash(bytes) };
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
  table: LayerTable,
  path: string,
): Promise<void> {
  const { width, height } = photo;
  const rgba = await toSharp(await decodeOriginal(folder, photo))
    .ensureAlpha()
    .raw()
    .toBuffer();
  const washes = Object.keys(table)
    .reverse()
    .flatMap((layer) => {
      const mask = masks[layer];
      return mask ? [{ mask, colour: table[layer].colour, outline: false }] : [];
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
