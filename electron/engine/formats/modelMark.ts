// A note inside each PNG that the models make, so that no copy of it passes for a person's work.
import { crc32 } from 'node:zlib';

/** A text chunk's type, keyword and text. A drawing program drops this keyword, or puts its own name there. */
const NOTE = Buffer.from('tEXtSoftware\0Redfree model output, not ground truth', 'latin1');
/** The signature and the IHDR chunk, which must come first. */
const HEADER_BYTES = 33;

export function withModelMark(png: Buffer): Buffer {
  const chunk = Buffer.alloc(NOTE.length + 8);
  chunk.writeUInt32BE(NOTE.length - 'tEXt'.length);
  NOTE.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(NOTE), NOTE.length + 4);
  return Buffer.concat([png.subarray(0, HEADER_BYTES), chunk, png.subarray(HEADER_BYTES)]);
}

export function hasModelMark(start: Buffer): boolean {
  return start.includes(NOTE);
}
