// Tells copies of a photo apart from other photos, even where a copy was resized or saved again.
import { range } from 'd3-array';
import { toSharp, type Picture } from '../formats/photo.ts';

const GRID = 16;
const BYTES = (GRID * GRID) / 8;
/** The middle of the frame only: the camera's rim is the same in every photo. */
const MIDDLE = 0.6;
/** The most of the 256 bits in which two copies may differ. */
const MOST_DIFFERING = 40;

/** For each cell, whether it is darker than those around it. Null for a picture too plain to recognise. */
export async function fingerprintOf(picture: Picture): Promise<Buffer | null> {
  const side = Math.ceil(MIDDLE * Math.min(picture.width, picture.height));
  const [left, top] = [picture.width, picture.height].map((length) => (length - side) >> 1);
  // Cells are summed from four by four bytes, since a single byte is too coarse for a dark photo.
  const fine = 4 * (GRID + 2);
  const green = await toSharp(picture)
    .extract({ left, top, width: side, height: side })
    .resize(fine, fine)
    .extractChannel(1)
    .raw()
    .toBuffer();
  const cell = (x: number, y: number): number =>
    range(16).reduce((sum, i) => sum + green[(4 * y + (i >> 2)) * fine + 4 * x + (i & 3)], 0);
  const dips = range(GRID * GRID).map((i) => {
    const x = (i % GRID) + 1;
    const y = Math.floor(i / GRID) + 1;
    return cell(x - 1, y) + cell(x + 1, y) + cell(x, y - 1) + cell(x, y + 1) - 4 * cell(x, y);
  });
  if (dips.filter((dip) => dip === 0).length > dips.length / 4) return null;
  return Buffer.from(
    range(BYTES).map((byte) => range(8).reduce((bits, i) => bits | (Number(dips[8 * byte + i] > 0) << i), 0)),
  );
}

const BITS = range(256).map((byte) => byte.toString(2).replaceAll('0', '').length);

export const differingBits = (a: Buffer, b: Buffer): number =>
  a.reduce((sum, byte, i) => sum + BITS[byte ^ b[i]], 0);

/** Only photos that agree on some pair of bytes are compared, which copies nearly always do, and others seldom. */
export function copiesAmong<T extends { fingerprint: Buffer }>(photos: readonly T[]): [T, T][] {
  const pairs = new Map<string, [T, T]>();
  for (let byte = 0; byte < BYTES; byte++) {
    const part = (i: number): number =>
      256 * photos[i].fingerprint[byte] + photos[i].fingerprint[(byte + 7) % BYTES];
    for (const alike of Map.groupBy(photos.keys(), part).values()) {
      for (const [n, i] of alike.entries()) {
        for (const j of alike.slice(n + 1))
          if (differingBits(photos[i].fingerprint, photos[j].fingerprint) <= MOST_DIFFERING)
            pairs.set(`${i} ${j}`, [photos[i], photos[j]]);
      }
    }
  }
  return [...pairs.values()];
}
