import { sum } from 'd3-array';
import type { Grey } from './grey.ts';

/** Of the grey levels, each from 0 to 1. `inside` is 0 where a pixel is to be left out. */
export function histogramStatistics({ values }: Grey, inside: Uint8Array): Record<string, number> {
  const counts = new Float64Array(256);
  for (let i = 0; i < values.length; i++) if (inside[i]) counts[values[i]]++;
  const all = sum(counts) || 1;
  const shares = counts.map((count) => count / all);
  const mean = sum(shares, (share, level) => (share * level) / 255);
  const moment = (power: number): number =>
    sum(shares, (share, level) => share * (level / 255 - mean) ** power);
  return {
    mean,
    deviation: Math.sqrt(moment(2)),
    entropy: -sum(shares, (share) => share && share * Math.log2(share)),
    'third moment': moment(3),
  };
}

/** Of the symmetric grey-level co-occurrence matrix for one offset, as scikit-image defines them. */
export function cooccurrenceStatistics(
  { values, width, height }: Grey,
  inside: Uint8Array,
  [across, down]: readonly [number, number],
  levels: number,
): Record<string, number> {
  const counts = new Float64Array(levels * levels);
  for (let y = 0; y + down < height; y++) {
    for (let x = Math.max(0, -across); x < Math.min(width, width - across); x++) {
      const here = y * width + x;
      const there = (y + down) * width + x + across;
      if (!inside[here] || !inside[there]) continue;
      const a = (values[here] * levels) >> 8;
      const b = (values[there] * levels) >> 8;
      counts[a * levels + b]++;
      counts[b * levels + a]++;
    }
  }
  const all = sum(counts) || 1;
  const expected = (of: (i: number, j: number, share: number) => number): number =>
    sum(
      counts,
      (count, at) => count && (count / all) * of(Math.floor(at / levels), at % levels, count / all),
    );
  const mean = expected((i) => i);
  const variance = expected((i) => (i - mean) ** 2);
  return {
    contrast: expected((i, j) => (i - j) ** 2),
    correlation: variance > 0 ? expected((i, j) => (i - mean) * (j - mean)) / variance : 1,
    energy: Math.sqrt(expected((_i, _j, share) => share)),
    homogeneity: expected((i, j) => 1 / (1 + (i - j) ** 2)),
  };
}
