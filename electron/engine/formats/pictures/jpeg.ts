// The segments of a JPEG file.
import { numbersOf, tagsAt } from './tiff.ts';

const START_OF_SCAN = 0xda;
const APP2 = 0xe2;
/** A segment has at least four bytes, so fewer than that cannot be what is left of one. */
const MOST_STRAY_BYTES = 3;
/** Far more than any camera writes. It bounds the work on a file of nothing else. */
const MOST_SEGMENTS = 10_000;

interface Segment {
  marker: number;
  start: number;
  end: number;
}

/** As far as they can be followed. What is wrong beyond that is for the decoder to say. */
function segmentsOf(jpeg: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let at = 2; segments.at(-1)?.marker !== START_OF_SCAN && segments.length < MOST_SEGMENTS;) {
    let start = jpeg.indexOf(0xff, at);
    if (start < 0 || (start - at > MOST_STRAY_BYTES && jpeg.subarray(at, start).some(Boolean))) break;
    while (jpeg[start + 1] === 0xff) start++;
    if (start + 4 > jpeg.length) break;
    at = start + 2 + jpeg.readUInt16BE(start + 2);
    segments.push({ marker: jpeg[start + 1], start, end: at });
  }
  return segments;
}

/** Some cameras pad their segments, and the decoder takes that for damage. Returns `jpeg` itself if there is none. */
export function withoutPadding(jpeg: Buffer): Buffer {
  const segments = segmentsOf(jpeg);
  if (segments.every(({ start }, i) => start === (i > 0 ? segments[i - 1].end : 2))) return jpeg;
  return Buffer.concat([
    jpeg.subarray(0, 2),
    ...segments.map(({ start, end }) => jpeg.subarray(start, end)),
    jpeg.subarray(segments.at(-1)?.end),
  ]);
}

const END_OF_IMAGE = 0xd9;
const COMMENT = 0xfe;
const APP0 = 0xe0;
const APP14 = 0xee;
/** A JFIF segment that is any longer holds a thumbnail. */
const JFIF_BYTES = 18;

function bearsOnPixels(segment: Buffer): boolean {
  const marker = segment[1];
  const name = segment.toString('latin1', 4, 16);
  if (marker === APP0) return name.startsWith('JFIF\0') && segment.length === JFIF_BYTES;
  if (marker === APP2) return name === 'ICC_PROFILE\0';
  if (marker === APP14) return name.startsWith('Adobe');
  return marker !== COMMENT && (marker & 0xf0) !== APP0;
}

/** Within a scan, 0xFF is followed by zero, a restart marker or more 0xFF. */
function nextMarker(jpeg: Buffer, from: number): number {
  let at = jpeg.indexOf(0xff, from);
  while (at >= 0 && (jpeg[at + 1] === 0 || jpeg[at + 1] === 0xff || (jpeg[at + 1] & 0xf8) === 0xd0))
    at = jpeg.indexOf(0xff, at + 1);
  return at;
}

/** Only the segments that make the first picture. Notes can also stand between the scans, and after the end. */
export function bareJpeg(jpeg: Buffer): Buffer {
  const parts = [jpeg.subarray(0, 2)];
  let at = nextMarker(jpeg, 2);
  while (at >= 0 && at + 4 <= jpeg.length && jpeg[at + 1] !== END_OF_IMAGE) {
    const end = at + 2 + jpeg.readUInt16BE(at + 2);
    const next = nextMarker(jpeg, end);
    const segment = jpeg.subarray(at, jpeg[at + 1] === START_OF_SCAN && next >= 0 ? next : end);
    if (bearsOnPixels(segment)) parts.push(segment);
    at = next;
  }
  return Buffer.concat([...parts, Buffer.of(0xff, END_OF_IMAGE)]);
}

const PICTURE_LIST = 0xb002;
const LISTING_BYTES = 16;
/** MPO classes of auxiliary pictures: previews, and the gain map for HDR screens. */
const SERVING_CLASSES = [0x01, 0x05];
/** Phones leave the class unset, and say in the picture's own header that it is a gain map or a depth map. */
const SERVING_NOTE = /hdr-gain-map|HDRGainMap|iso:ts:21496|apdi:AuxiliaryImageType/;

function headerText(jpeg: Buffer): string {
  return jpeg.toString('latin1', 0, segmentsOf(jpeg).at(-1)?.start ?? 0);
}

/** The further pictures of an MPO file that could be photos. One that the file has lost is empty or short. */
export function furtherPictures(jpeg: Buffer): Buffer[] {
  const segment = segmentsOf(jpeg).find(
    ({ marker, start }) => marker === APP2 && jpeg.toString('latin1', start + 4, start + 8) === 'MPF\0',
  );
  if (!segment) return [];
  // The index is laid out as a TIFF file, and its offsets count from its own start.
  const index = jpeg.subarray(segment.start + 8);
  const numbers = numbersOf(index);
  const { short, long } = numbers;
  const tag = tagsAt(long(4), numbers).find((at) => short(at) === PICTURE_LIST);
  if (tag === undefined) return [];
  const count = Math.min(long(tag + 4), segment.end - segment.start) / LISTING_BYTES;
  return Array.from({ length: count }, (_, i) => long(tag + 8) + i * LISTING_BYTES)
    .filter((at) => long(at + 8) !== 0 && !SERVING_CLASSES.includes((long(at) >> 16) & 0xff))
    .map((at) => index.subarray(long(at + 8), long(at + 8) + long(at + 4)))
    .filter((picture) => !SERVING_NOTE.test(headerText(picture)));
}
