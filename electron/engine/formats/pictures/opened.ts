// What the readers of the picture formats share.
import sharp, { type Sharp } from 'sharp';
import type { Size } from '../../../../shared/geometry.ts';
import { MAX_PIXELS } from '../../../../shared/limits.ts';
import { Problem } from '../../problem.ts';
import type { Capture } from '../capture.ts';

export interface Opened {
  image: Sharp;
  /** Whether a browser would show the file's own bytes, and the same way up. */
  displayable: boolean;
  capture?: Capture;
}

export const SEVERAL_PICTURES =
  'The file holds several pictures, and one could be the other eye. Save each as a file of its own.';

export function checkSize({ width, height }: Size): void {
  if (width * height <= MAX_PIXELS) return;
  throw new Problem(`The picture is ${width} × ${height}, over the limit of 64 megapixels.`);
}

/** A decoder's warning means that it invented pixels, and those must never be graded. */
export function strictly(bytes: Buffer, page = 0): Sharp {
  return sharp(bytes, { failOn: 'warning', limitInputPixels: false, page });
}

/** Interleaved grey or RGB samples, of which `white` is the brightest possible. They are scaled in place. */
export function fromSamples(
  samples: Uint8Array | Uint16Array,
  size: Size,
  channels: 1 | 3,
  white: number,
): Opened {
  const scale = (2 ** (8 * samples.BYTES_PER_ELEMENT) - 1) / white;
  if (scale !== 1)
    for (let i = 0; i < samples.length; i++) samples[i] = Math.round(Math.min(samples[i], white) * scale);
  const raw = { width: size.width, height: size.height, channels };
  return { image: sharp(samples, { raw }), displayable: false };
}
