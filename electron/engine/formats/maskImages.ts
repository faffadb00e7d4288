import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import type { Size } from '../../../shared/geometry.ts';
import type { Layer } from '../../../shared/layers.ts';
import { toPixels } from '../../../shared/masks/mask.ts';
import { enlarge, proposedMask } from '../../../shared/masks/proposal.ts';
import { writeWhole } from './atomicFiles.ts';
import type { Segmentation } from '../analysis/observe.ts';
import { withModelMark } from './modelMark.ts';
import { writeListed } from './ownFiles.ts';
import type { IMAGE_FOLDERS } from './receipts.ts';

export function greyImage(pixels: Uint8Array, { width, height }: Size): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 1 } }).toColourspace('b-w');
}

export async function writeImage(path: string, image: Sharp): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeWhole(path, await image.toBuffer());
}

export type ImageKind = (typeof IMAGE_FOLDERS)[number];

export function maskPath(out: string, kind: ImageKind, stem: string, layer: Layer): string {
  return join(out, kind, `${stem}_${layer}.png`);
}

/** The caller has checked that no one else's files are at these paths. */
export async function writeMaskFiles(
  { photo, layers }: Segmentation,
  out: string,
  kinds: readonly ImageKind[],
  stem: string,
): Promise<void> {
  for (const { layer, threshold, ...map } of layers)
    for (const kind of kinds) {
      const pixels =
        kind === 'masks' ? toPixels(proposedMask(map, photo, threshold), photo) : enlarge(map, photo);
      const png = await greyImage(pixels, photo).png({ compressionLevel: 4 }).toBuffer();
      await writeListed(out, maskPath(out, kind, stem, layer), withModelMark(png));
    }
}
