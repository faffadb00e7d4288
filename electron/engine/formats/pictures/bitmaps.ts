// The uncompressed formats that sharp does not read.
import { decode } from 'bmp-ts';
import sharp from 'sharp';
import { Problem } from '../../problem.ts';
import { checkSize, fromSamples, SEVERAL_PICTURES, type Opened } from './opened.ts';

export function openBmp(bytes: Buffer): Opened {
  checkSize({ width: Math.abs(bytes.readInt32LE(18)), height: Math.abs(bytes.readInt32LE(22)) });
  const { data, width, height } = decode(bytes, { toRGBA: true });
  // Cameras leave a BMP's fourth byte at zero, which does not mean transparent.
  for (let i = 3; i < data.length; i += 4) data[i] = 255;
  return { image: sharp(data, { raw: { width, height, channels: 4 } }), displayable: false };
}

/** Binary PPM or PGM: the kind, then the width, height and white level, with comments anywhere between. */
const PPM_HEADER = new RegExp(String.raw`^P([56])${String.raw`(?:\s|#[^\r\n]*[\r\n])+(\d+)`.repeat(3)}\s`);

const ppmHeader = (bytes: Buffer): RegExpExecArray | null =>
  PPM_HEADER.exec(bytes.toString('latin1', 0, 4096));

export const isPpm = (bytes: Buffer): boolean => ppmHeader(bytes) !== null;

export function openPpm(bytes: Buffer): Opened {
  const [header = '', ...numbers] = ppmHeader(bytes) ?? [];
  const [kind, width, height, white] = numbers.map(Number);
  checkSize({ width, height });
  if (!(white >= 1 && white <= 65535)) throw new Error('its white level is impossible');
  const channels = kind === 6 ? 3 : 1;
  const end = header.length + width * height * channels * (white > 255 ? 2 : 1);
  if (bytes.length < end) throw new Error('it has fewer pixels than its header says');
  if (/^\s*P[1-6]\s/.test(bytes.toString('latin1', end, end + 16))) throw new Problem(SEVERAL_PICTURES);
  // Bytes left over mean that the rows do not lie where the header says, as after a transfer in text mode.
  if (bytes.toString('latin1', end, end + 16).trim() !== '')
    throw new Error('it has more pixels than its header says');
  const stored = new Uint8Array(bytes.subarray(header.length, end));
  if (white > 255) Buffer.from(stored.buffer).swap16();
  return fromSamples(
    white > 255 ? new Uint16Array(stored.buffer) : stored,
    { width, height },
    channels,
    white,
  );
}
