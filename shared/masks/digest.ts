import type { Mask } from './mask.ts';

export const EMPTY_DIGEST = '0'.repeat(16);

/** MurmurHash3's finaliser. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/**
 * A short name for the mask that results when `flipped` is applied to the mask named `before`, by default an empty one.
 * Each edge counts on its own, so a revision's digest follows from the last one without replaying the history.
 * Stored projects and work packages hold these, so the function must never change.
 */
export function digestOf(flipped: Mask, before = EMPTY_DIGEST): string {
  let high = parseInt(before.slice(0, 8), 16);
  let low = parseInt(before.slice(8), 16);
  for (const edge of flipped) {
    high ^= scramble(edge + 0x9e3779b9);
    low ^= scramble(scramble(edge + 0x7f4a7c15));
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}
