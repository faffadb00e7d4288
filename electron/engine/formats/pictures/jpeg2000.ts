import { Problem } from '../../problem.ts';
import { codecs } from '../dicom/libraries.ts';
import { checkSize, fromSamples, type Opened } from './opened.ts';

const TRANSFER_SYNTAX = '1.2.840.10008.1.2.4.91';
const START_OF_TILE = 0xff90;
const END_OF_CODESTREAM = 0xffd9;
/** In a `colr` box, by their numbers: sRGB and grey. */
const PLAIN_COLOURS = [16, 17];

/** The contents of each box, by its type. */
function boxesIn(bytes: Buffer): Map<string, Buffer> {
  const boxes = new Map<string, Buffer>();
  for (let at = 0; at + 8 <= bytes.length;) {
    const stated = bytes.readUInt32BE(at);
    const length = stated === 1 ? Number(bytes.readBigUInt64BE(at + 8)) : stated || bytes.length - at;
    const type = bytes.toString('latin1', at + 4, at + 8);
    if (!boxes.has(type)) boxes.set(type, bytes.subarray(at + (stated === 1 ? 16 : 8), at + length));
    at += Math.max(8, length);
  }
  return boxes;
}

/** The decoder draws a blurred picture from a part of the data, and says nothing. */
function checkWhole(stream: Buffer): void {
  let at = 2;
  while (at + 10 <= stream.length && stream[at] === 0xff && stream.readUInt16BE(at) !== END_OF_CODESTREAM) {
    // A tile of no stated length runs to the end.
    if (stream.readUInt16BE(at) === START_OF_TILE)
      at += stream.readUInt32BE(at + 6) || stream.length - 2 - at;
    else at += 2 + stream.readUInt16BE(at + 2);
  }
  if (at + 2 > stream.length || stream.readUInt16BE(at) !== END_OF_CODESTREAM)
    throw new Error('its pixel data has no end');
}

const unreadKind = (): Problem =>
  new Problem('Redfree reads JPEG 2000 only in plain RGB or grey. Save this picture as PNG or TIFF.');

/** A bare codestream. Its SIZ segment, which comes first, is checked before anything is decoded. */
export async function openJ2c(stream: Buffer): Promise<Opened> {
  const [right, bottom, left, top] = [8, 12, 16, 20].map((at) => stream.readUInt32BE(at));
  const size = { width: right - left, height: bottom - top };
  checkSize(size);
  const channels = stream.readUInt16BE(40);
  // A signed sample has the top bit set, and so counts as too deep.
  const bits = stream[42] + 1;
  const fullSize = Buffer.of(bits - 1, 1, 1);
  const described = stream.subarray(42, 42 + 3 * channels);
  if (
    (channels !== 1 && channels !== 3) ||
    bits > 16 ||
    !described.equals(Buffer.alloc(3 * channels, fullSize))
  )
    throw unreadKind();
  checkWhole(stream);
  const { imageFrame } = await codecs().decode(new Uint8Array(stream), {}, TRANSFER_SYNTAX);
  const { buffer } = new Uint8Array(imageFrame.buffer, imageFrame.byteOffset, imageFrame.byteLength).slice();
  return fromSamples(
    bits > 8 ? new Uint16Array(buffer) : new Uint8Array(buffer),
    size,
    channels,
    2 ** bits - 1,
  );
}

export function openJp2(bytes: Buffer): Promise<Opened> {
  const boxes = boxesIn(bytes);
  const header = boxes.get('jp2h');
  const stream = boxes.get('jp2c');
  if (!header || !stream) throw new Error('it holds no pixel data');
  const described = boxesIn(header);
  const colour = described.get('colr');
  // The decoder would hand on a palette's indexes, or YCC, as if they were RGB.
  if (described.has('pclr') || (colour?.[0] === 1 && !PLAIN_COLOURS.includes(colour.readUInt32BE(3))))
    throw unreadKind();
  return openJ2c(stream);
}
