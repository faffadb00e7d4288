// TIFF's directories: one for each page, with twelve bytes for each tag.

export interface Numbers {
  short: (at: number) => number;
  long: (at: number) => number;
}

export const TAG_BYTES = 12;
const TEXT = 2;
const FIRST_PRIVATE_TAG = 32768;
const COLOUR_PROFILE = 34675;

/** Reads in the byte order that the first two bytes name. */
export function numbersOf(tiff: Buffer): Numbers {
  return tiff.toString('latin1', 0, 2) === 'II'
    ? { short: (at) => tiff.readUInt16LE(at), long: (at) => tiff.readUInt32LE(at) }
    : { short: (at) => tiff.readUInt16BE(at), long: (at) => tiff.readUInt32BE(at) };
}

/** Where each of a directory's tags lies. */
export function tagsAt(directory: number, { short }: Numbers): number[] {
  return Array.from({ length: short(directory) }, (_, i) => directory + 2 + i * TAG_BYTES);
}

/**
 * A copy whose first pages have only the tags that bear on the pixels, in order. The decoder warns alike of a
 * camera's untidy notes and of missing pixels, and only the second may refuse a photo.
 */
export function withTidyTags(tiff: Buffer, pages: number): Buffer {
  const numbers = numbersOf(tiff);
  const { short, long } = numbers;
  // BigTIFF has another layout, and no camera writes it.
  if (short(2) !== 42) return tiff;
  const tidy = Buffer.from(tiff);
  for (let directory = long(4), page = 0; directory !== 0 && page < pages; page++) {
    const tags = tagsAt(directory, numbers);
    const link = directory + 2 + tags.length * TAG_BYTES;
    const kept = tags
      .filter(
        (at) => short(at + 2) !== TEXT && (short(at) < FIRST_PRIVATE_TAG || short(at) === COLOUR_PROFILE),
      )
      .sort((a, b) => short(a) - short(b));
    tidy[tiff[0] === 0x49 ? 'writeUInt16LE' : 'writeUInt16BE'](kept.length, directory);
    const parts = [...kept.map((at) => tiff.subarray(at, at + TAG_BYTES)), tiff.subarray(link, link + 4)];
    Buffer.concat(parts).copy(tidy, directory + 2);
    directory = long(link);
  }
  return tidy;
}
