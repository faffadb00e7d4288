// Paints masks into a photo's pixels. With both in one picture, panning costs what the photo alone does.
import type { Box } from '../geometry.ts';
import { forEachSpan, type Mask } from './mask.ts';

/** A mask as it is shown. Up to 31 at once; later ones lie on top. */
export interface Wash {
  mask: Mask;
  /** As #rrggbb. */
  colour: string;
  outline: boolean;
}

export interface Look {
  redFree: boolean;
  /** Factors; 1 changes nothing. */
  brightness: number;
  contrast: number;
  /** The opacity of the mask overlays. */
  opacity: number;
}

export const PLAIN: Look = { redFree: false, brightness: 1, contrast: 1, opacity: 1 };

/** Contrast turns about the usual level of a fundus in each channel, or more of it would only mean more red. */
const PIVOTS = [150, 80, 35];

function tone(pixels: Uint8ClampedArray, { redFree, brightness, contrast }: Look): void {
  if (!redFree && brightness === 1 && contrast === 1) return;
  const [red, green, blue] = PIVOTS.map((pivot) =>
    Uint8ClampedArray.from({ length: 256 }, (_, level) => (pivot + (level - pivot) * contrast) * brightness),
  );
  for (let i = 0; i < pixels.length; i += 4) {
    pixels[i + 1] = green[pixels[i + 1]];
    pixels[i] = redFree ? pixels[i + 1] : red[pixels[i]];
    pixels[i + 2] = redFree ? pixels[i + 1] : blue[pixels[i + 2]];
  }
}

/** A part of the photo, magnified by `zoom`. Its box is in magnified pixels. */
export interface Patch extends Box {
  zoom: number;
}

/** An outline's width, in the patch's pixels. One pixel would be hard to see against a fundus. */
export const OUTLINE = 2;

/** A bit for each wash in each pixel, with a border so that outlines run across tiles. */
function coverage(washes: readonly Wash[], photoWidth: number, patch: Patch): Uint8Array | Uint32Array {
  const { zoom } = patch;
  const left = patch.x - OUTLINE;
  const top = patch.y - OUTLINE;
  const width = patch.width + 2 * OUTLINE;
  const height = patch.height + 2 * OUTLINE;
  const bits = new (washes.length > 8 ? Uint32Array : Uint8Array)(width * height);
  washes.forEach(({ mask }, index) => {
    // Rounding outwards keeps a one-pixel lesion visible at any zoom.
    const fill = (y: number, from: number, to: number): void => {
      const x0 = Math.max(0, Math.floor(from * zoom) - left);
      const x1 = Math.min(width, Math.ceil(to * zoom) - left);
      const y1 = Math.min(height, Math.ceil((y + 1) * zoom) - top);
      for (let row = Math.max(0, Math.floor(y * zoom) - top); row < y1 && x0 < x1; row++) {
        for (let i = row * width + x0, end = row * width + x1; i < end; i++) bits[i] |= 1 << index;
      }
    };
    forEachSpan(
      mask,
      photoWidth,
      fill,
      Math.max(0, Math.floor(top / zoom)),
      Math.ceil((top + height) / zoom),
    );
  });
  return bits;
}

/** Changes `pixels`, the patch's RGBA, into what is shown. */
export function compose(
  pixels: Uint8ClampedArray,
  patch: Patch,
  photoWidth: number,
  washes: readonly Wash[],
  look: Look,
): void {
  tone(pixels, look);
  const { opacity } = look;
  if (opacity === 0 || washes.length === 0) return;

  const bits = coverage(washes, photoWidth, patch);
  const outlines = washes.reduce((all, wash, index) => all | (Number(wash.outline) << index), 0);
  const colours = washes.map(({ colour }) => parseInt(colour.slice(1), 16));
  const stride = patch.width + 2 * OUTLINE;
  for (let y = 0; y < patch.height; y++) {
    for (let x = 0, i = (y + OUTLINE) * stride + OUTLINE; x < patch.width; x++, i++) {
      if (bits[i] === 0) continue;
      const interior =
        bits[i - OUTLINE] & bits[i + OUTLINE] & bits[i - OUTLINE * stride] & bits[i + OUTLINE * stride];
      const shown = bits[i] & ~(interior & outlines);
      if (shown === 0) continue;
      const uppermost = 31 - Math.clz32(shown);
      const alpha = (outlines >> uppermost) & 1 ? Math.min(1, opacity * 2) : opacity;
      const colour = colours[uppermost];
      const at = (y * patch.width + x) * 4;
      pixels[at] += ((colour >> 16) - pixels[at]) * alpha;
      pixels[at + 1] += (((colour >> 8) & 255) - pixels[at + 1]) * alpha;
      pixels[at + 2] += ((colour & 255) - pixels[at + 2]) * alpha;
    }
  }
}
