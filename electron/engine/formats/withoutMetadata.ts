// A photo's file with nothing but its pixels. Each format keeps a list of known parts, so unknown notes go too.
import { decodeFirstPhoto, toSharp } from './photo.ts';
import { bareJpeg } from './pictures/jpeg.ts';

const PNG_CHUNKS = ['IHDR', 'PLTE', 'tRNS', 'gAMA', 'cHRM', 'sRGB', 'iCCP', 'sBIT', 'IDAT', 'IEND'];
const WEBP_CHUNKS = ['VP8X', 'ICCP', 'ALPH', 'VP8 ', 'VP8L'];
/** In a VP8X chunk, the flags that announce EXIF and XMP. */
const WEBP_NOTES = 0x0c;

function barePng(png: Buffer): Buffer {
  const parts = [png.subarray(0, 8)];
  for (let at = 8, type = ''; type !== 'IEND' && at + 12 <= png.length;) {
    const end = at + 12 + png.readUInt32BE(at);
    type = png.toString('latin1', at + 4, at + 8);
    if (PNG_CHUNKS.includes(type)) parts.push(png.subarray(at, end));
    at = end;
  }
  return Buffer.concat(parts);
}

function bareWebp(webp: Buffer): Buffer {
  const parts = [webp.subarray(0, 12)];
  for (let at = 12; at + 8 <= Math.min(webp.length, 8 + webp.readUInt32LE(4));) {
    const end = at + 8 + 2 * Math.ceil(webp.readUInt32LE(at + 4) / 2);
    if (WEBP_CHUNKS.includes(webp.toString('latin1', at, at + 4))) parts.push(webp.subarray(at, end));
    at = end;
  }
  const bare = Buffer.concat(parts);
  bare.writeUInt32LE(bare.length - 8, 4);
  if (bare.toString('latin1', 12, 16) === 'VP8X') bare[20] &= ~WEBP_NOTES;
  return bare;
}

const STRIPPERS: Partial<Record<string, (file: Buffer) => Buffer>> = {
  jpg: bareJpeg,
  png: barePng,
  webp: bareWebp,
};

/** A file that is not `displayable` needs its tags to be read aright, so it becomes a PNG. No pixel changes. */
export async function withoutMetadata(
  file: Buffer,
  { format, displayable }: { format: string; displayable: boolean },
): Promise<{ bytes: Buffer; format: string }> {
  const strip = displayable && STRIPPERS[format];
  if (strip) return { bytes: strip(file), format };
  const png = await toSharp(await decodeFirstPhoto(file))
    .png()
    .toBuffer();
  return { bytes: barePng(png), format: 'png' };
}
