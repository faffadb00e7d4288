import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import writeFileAtomic from 'write-file-atomic';
import type { Size } from '../../../shared/geometry.ts';
import { LAYERS, type Layer } from '../../../shared/layers.ts';
import { toPixels } from '../../../shared/masks/mask.ts';
import { enlarge, proposedMask } from '../../../shared/masks/proposal.ts';
import type { Segmentation } from '../analysis/observe.ts';

export function greyImage(pixels: Uint8Array, { width, height }: Size): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 1 } }).toColourspace('b-w');
}

export async function writeImage(path: string, image: Sharp): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, await image.toBuffer());
}

export interface MaskFolders {
  masks?: string;
  probabilities?: string;
}

export function maskPath(folder: string, stem: string, layer: Layer): string {
  return join(folder, `${stem}_${layer}.png`);
}

export async function writeMaskFiles(
  { photo, maps, thresholds }: Segmentation,
  { masks, probabilities }: MaskFolders,
  stem: string,
): Promise<void> {
  for (const layer of LAYERS) {
    const write = (folder: string, pixels: Uint8Array): Promise<void> =>
      writeImage(maskPath(folder, stem, layer), greyImage(pixels, photo).png({ compressionLevel: 4 }));
    if (masks) await write(masks, toPixels(proposedMask(maps[layer], photo, thresholds[layer]), photo));
    if (probabilities) await write(probabilities, enlarge(maps[layer], photo));
  }
}
