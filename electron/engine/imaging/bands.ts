import type { Box } from '../../../shared/geometry.ts';
import type { Picture } from '../formats/photo.ts';

/** How far from black or white a band's pixels may be. */
const BAND = 12;
const BLACK = 0;
const WHITE = 255;

/** What is left when black rows and columns, or white ones, are taken off the edges. Padding a photo does not move it. */
export function withinBands({ pixels, width, height }: Picture): Box {
  let left = 0;
  let top = 0;
  let right = width;
  let bottom = height;
  for (const level of [BLACK, WHITE, BLACK]) {
    const blank = (at: number): boolean => Math.abs(pixels[at] - level) <= BAND;
    let first = -1;
    let last = -1;
    let from = right;
    let to = left;
    for (let y = top; y < bottom; y++) {
      let start = 3 * (y * width + left);
      let end = 3 * (y * width + right);
      while (start < end && blank(start)) start++;
      if (start === end) continue;
      while (blank(end - 1)) end--;
      [first, last] = [first < 0 ? y : first, y];
      from = Math.min(from, Math.floor(start / 3) - y * width);
      to = Math.max(to, Math.ceil(end / 3) - y * width);
    }
    if (first >= 0) [left, top, right, bottom] = [from, first, to, last + 1];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
