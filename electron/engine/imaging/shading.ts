// How much darker each pixel of a photo is than its neighbourhood: the measure in which a camera's dust shows.
import type { Size } from '../../../shared/geometry.ts';
import { toSharp, type Picture } from '../formats/photo.ts';

const LONGEST_SIDE = 768;
/** As a share of the longer side. Well over a speck's width. */
const NEIGHBOURHOOD = 0.025;
/** Below this grey level, a few parts in a hundred are lost in rounding. */
const LEAST_LIGHT = 16;
/** One step of a shading's values, as a share of the light. */
export const STEP = 0.002;
export const UNLIT = -128;

/** In steps, and UNLIT outside the retina or near its edge. */
export interface Shading extends Size {
  values: Int8Array;
}

/** Beyond the edges, everything counts as 0. */
function boxMean(values: Float32Array, { width, height }: Size, radius: number): Float32Array {
  function along(
    source: Float32Array,
    lines: number,
    gap: number,
    length: number,
    step: number,
  ): Float32Array {
    const result = new Float32Array(source.length);
    for (let start = 0; start < lines * gap; start += gap) {
      for (let at = -radius, total = 0; at < length; at++) {
        if (at + radius < length) total += source[start + (at + radius) * step];
        if (at > radius) total -= source[start + (at - radius - 1) * step];
        if (at >= 0) result[start + at * step] = total / (2 * radius + 1);
      }
    }
    return result;
  }
  return along(along(values, height, width, width, 1), width, 1, height, width);
}

/** The lesser darkness of red and green. Dust dims both, and blood hardly dims the red, so no lesion passes for dust. */
export async function shadingOf(photo: Picture): Promise<Shading> {
  const { data, info } = await toSharp(photo)
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', kernel: 'linear', withoutEnlargement: true })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const radius = Math.round(NEIGHBOURHOOD * Math.max(width, height));
  const [red, green] = [0, 1].map((c) => new Float32Array(width * height).map((_, i) => data[3 * i + c]));
  const lit = boxMean(
    red.map((level) => Number(level >= LEAST_LIGHT)),
    info,
    radius + 2,
  );
  const [redAround, greenAround] = [red, green].map((channel) => boxMean(channel, info, radius));
  const values = new Int8Array(width * height).map((_, i) => {
    if (lit[i] < 0.999 || greenAround[i] < LEAST_LIGHT) return UNLIT;
    const darkness = 1 - Math.max(red[i] / redAround[i], green[i] / greenAround[i]);
    return Math.max(-127, Math.min(127, Math.round(darkness / STEP)));
  });
  return { values, width, height };
}

/** Whether two photos show one retina in one place, as copies and a quick retake do. */
export function areAlike({ values: a }: Shading, { values: b }: Shading): boolean {
  let both = 0;
  let first = 0;
  let second = 0;
  for (let i = 0; i < a.length; i += 23) {
    if (a[i] === UNLIT || b[i] === UNLIT) continue;
    both += a[i] * b[i];
    first += a[i] * a[i];
    second += b[i] * b[i];
  }
  return both >= 0.5 * Math.sqrt(first * second);
}
