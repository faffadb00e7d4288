import type { Size } from '../../../shared/geometry.ts';
import { area, EMPTY, fromPixels, type Mask } from '../../../shared/masks/mask.ts';
import { Problem } from '../problem.ts';
import { readPhotoFile, withImage } from './photo.ts';

export interface MaskFile extends Size {
  mask: Mask;
}

/** One value a pixel: its opacity if that varies, as in a drawing program's layer, else its brightest colour. */
function levelsOf(samples: Uint8Array | Uint16Array, channels: number): Uint16Array {
  const levels = new Uint16Array(samples.length / channels);
  let transparent = false;
  for (let i = 3; channels === 4 && !transparent && i < samples.length; i += 4)
    transparent = samples[i] !== samples[3];
  for (let i = 0, at = 0; i < levels.length; i++, at += channels) {
    levels[i] = transparent ? samples[at + 3] : Math.max(samples[at], samples[at + 1], samples[at + 2]);
  }
  return levels;
}

/**
 * Reads a two-tone picture of any colour or depth as a mask.
 * Returns null for a photograph: in a clinic, a name ending in `_OD` is a right eye and not an optic disc.
 */
export async function readMaskFile(path: string): Promise<MaskFile | null> {
  const { levels, width, height } = await withImage(await readPhotoFile(path), ['gif'], async ({ image }) => {
    const { depth } = await image.metadata();
    if (depth !== 'uchar' && depth !== 'ushort')
      throw new Problem('A mask must have 1, 8 or 16 bits a channel.');
    // At 16 bits, labels of 0 and 1 would vanish if they were scaled to 8.
    const raw = image.toColourspace(depth === 'ushort' ? 'rgb16' : 'srgb').raw({ depth });
    const { data, info } = await raw.toBuffer({ resolveWithObject: true });
    const samples =
      depth === 'ushort' ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data;
    return { ...info, levels: levelsOf(samples, info.channels) };
  });

  let [top, tones] = [0, 0];
  const counts = new Uint32Array(65536);
  for (let i = 0; i < levels.length; i++) counts[levels[i]]++;
  counts.forEach((count, level) => {
    if (count > 0) [top, tones] = [level, tones + 1];
  });
  if (tones > 2) {
    const between = counts
      .subarray(Math.ceil(top / 10), Math.ceil(top * 0.9))
      .reduce((sum, count) => sum + count, 0);
    if (between > levels.length / 5) return null;
    throw new Problem(
      `The mask has ${tones} shades, so its edge is ambiguous. Save it with two, in a lossless format.`,
    );
  }

  const mask = top === 0 ? EMPTY : fromPixels(levels, top);
  if (area(mask) > levels.length / 2) {
    throw new Problem('The mask marks most of the photo. If it is dark on light, invert it.');
  }
  return { mask, width, height };
}
