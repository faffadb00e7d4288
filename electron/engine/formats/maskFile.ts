// Reads a picture as the masks of one layer, or of several.
import type { Size } from '../../../shared/geometry.ts';
import type { Layer } from '../../../shared/layers.ts';
import { area, EMPTY, unionAll, type Mask } from '../../../shared/masks/mask.ts';
import { Problem } from '../problem.ts';
import { HOW_TO_MAP, type MaskValues } from './maskValues.ts';
import { readPhotoFile, withImage } from './photo.ts';

export interface MaskFile extends Size {
  masks: Partial<Record<Layer, Mask>>;
}

/** The pixels of one colour. */
interface Tone {
  /** Red, green and blue. Null where nothing is drawn. */
  colour: number[] | null;
  mask: Mask;
}

interface Pixels extends Size {
  samples: Uint8Array | Uint16Array;
  channels: number;
}

/** More than any set of classes has. */
const MOST_TONES = 16;

const isGrey = (colour: number[]): boolean => colour.every((level) => level === colour[0]);
const isBlank = ({ colour }: Tone): boolean => colour === null || Math.max(...colour) === 0;
const hexOf = (colour: ArrayLike<number>): string => `#${Buffer.from(Array.from(colour)).toString('hex')}`;

/** Null if there are too many to be classes. */
function tonesOf({ samples, channels }: Pixels): Tone[] | null {
  let drawnOnClear = false;
  for (let i = 3; channels === 4 && !drawnOnClear && i < samples.length; i += 4)
    drawnOnClear = samples[i] !== samples[3];
  const tones = new Map<number, { colour: Tone['colour']; edges: number[] }>();
  let edges: number[] = [];
  let last = NaN;
  for (let i = 0, at = 0; at < samples.length; i++, at += channels) {
    const opacity = drawnOnClear ? samples[at + 3] : 1;
    // A soft edge differs from its stroke only in opacity. Five bits of that fit beside the colour.
    const key =
      opacity === 0
        ? -1
        : ((samples[at] * 65536 + samples[at + 1]) * 65536 + samples[at + 2]) * 32 + (opacity % 32);
    if (key === last) continue;
    edges.push(i);
    const tone = tones.get(key) ?? {
      colour: opacity === 0 ? null : [...samples.subarray(at, at + 3)],
      edges: [],
    };
    if (tones.set(key, tone).size > MOST_TONES) return null;
    edges = tone.edges;
    edges.push(i);
    last = key;
  }
  edges.push(samples.length / channels);
  return [...tones.values()].map((tone) => ({ colour: tone.colour, mask: Uint32Array.from(tone.edges) }));
}

/** A photograph is full of middle tones. A mask that was blurred or saved as JPEG has them only along its edges. */
function isPhotograph({ samples, channels }: Pixels): boolean {
  const counts = new Uint32Array(65536);
  for (let at = 0; at < samples.length; at += channels)
    counts[Math.max(samples[at], samples[at + 1], samples[at + 2])]++;
  const top = counts.findLastIndex((count) => count > 0);
  const middle = counts.subarray(Math.ceil(top / 10), Math.ceil(top * 0.9));
  return middle.reduce((sum, count) => sum + count, 0) > samples.length / channels / 5;
}

/** The colours of an indexed PNG, in order. The decoder gives each pixel's colour, but tools name a class by its index. */
function paletteOf(png: Buffer): string[] {
  const INDEXED = 3;
  for (let at = 8; png[25] === INDEXED && at + 8 < png.length; at += 12 + png.readUInt32BE(at)) {
    if (png.toString('latin1', at + 4, at + 8) !== 'PLTE') continue;
    return Array.from({ length: png.readUInt32BE(at) / 3 }, (_, i) =>
      hexOf(png.subarray(at + 8 + 3 * i, at + 11 + 3 * i)),
    );
  }
  return [];
}

/** What a person may call each tone, the usual name first. */
function namesOf(tones: Tone[], palette: string[]): string[][] {
  const allGrey = tones.every(({ colour }) => colour === null || isGrey(colour));
  return tones.map(({ colour }) => {
    if (colour === null) return ['transparent'];
    const hex = hexOf(colour.some((level) => level > 255) ? colour.map((level) => level >> 8) : colour);
    if (allGrey) return [String(colour[0]), hex];
    return palette.includes(hex) ? [String(palette.indexOf(hex)), hex] : [hex];
  });
}

/** The marked one of up to two tones. */
function markedOf(tones: Tone[], pixels: number): Mask {
  const clear = tones.some(({ colour }) => colour === null);
  const drawn = tones.filter((tone) => (clear ? tone.colour !== null : !isBlank(tone)));
  const allGrey = drawn.every(({ colour }) => colour !== null && isGrey(colour));
  const brighter = (a: Tone, b: Tone): number => (b.colour?.[0] ?? 0) - (a.colour?.[0] ?? 0);
  // Of two colours, neither is plainly "on". No lesion, disc or vessel tree covers half a photo.
  const mask = drawn.sort(allGrey ? brighter : (a, b) => area(a.mask) - area(b.mask)).at(0)?.mask ?? EMPTY;
  if (area(mask) > pixels / 2)
    throw new Problem('The mask marks most of the photo. If it is dark on light, invert it.');
  return mask;
}

function byValues(
  tones: Tone[],
  names: string[][],
  layer: Layer | null,
  values: MaskValues,
): MaskFile['masks'] {
  const onClear = tones.some(({ colour }) => colour === null);
  // Black is the background only where it is the commonest. In masks of the disc on white, it is the cup.
  const most = Math.max(...tones.map(({ mask }) => area(mask)));
  const meanings = tones.map((tone, i) => {
    const name = names[i].find((each) => values.has(each));
    if (name !== undefined) return values.get(name);
    return (onClear ? tone.colour === null : isBlank(tone) && area(tone.mask) === most) ? null : undefined;
  });
  const unknown = names.filter((_, i) => meanings[i] === undefined).map(([name]) => name);
  if (unknown.length > 0 || values.size === 0) {
    const listed = unknown.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).join(', ');
    throw new Problem(
      `Nothing says which layer ${listed ? `each of these values stands for: ${listed}` : 'this mask is of'}. ` +
        `Give pairs such as ${unknown.at(-1) ?? 1}=MA ${HOW_TO_MAP}.`,
    );
  }
  // A file that is named for one layer says nothing of the layers that it lacks.
  const layers = new Set(layer ? [layer, ...meanings] : values.values());
  return Object.fromEntries(
    [...layers].flatMap((each) =>
      each ? [[each, unionAll(tones.filter((_, i) => meanings[i] === each).map(({ mask }) => mask))]] : [],
    ),
  );
}

/**
 * Two tones, of any colour or depth, are a mask of `layer`, which the file's name gives. Any other mask needs `values`.
 * Returns null for a photograph: in a clinic, a name ending in `_OD` is a right eye and not an optic disc.
 */
export async function readMaskFile(
  path: string,
  layer: Layer | null,
  values: MaskValues = new Map(),
): Promise<MaskFile | null> {
  const bytes = await readPhotoFile(path);
  const { palette, ...pixels } = await withImage(bytes, ['gif'], async ({ image, format }) => {
    const { depth } = await image.metadata();
    if (depth !== 'uchar' && depth !== 'ushort')
      throw new Problem('A mask must have 1, 8 or 16 bits a channel.');
    // At 16 bits, labels of 0 and 1 would vanish if they were scaled to 8.
    const raw = image.toColourspace(depth === 'ushort' ? 'rgb16' : 'srgb').raw({ depth });
    const { data, info } = await raw.toBuffer({ resolveWithObject: true });
    const samples =
      depth === 'ushort' ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data;
    return { ...info, samples, palette: format === 'png' ? paletteOf(bytes) : [] };
  });
  const { width, height } = pixels;
  const tones = tonesOf(pixels);
  if (tones === null) {
    if (isPhotograph(pixels)) return null;
    throw new Problem(
      'The mask has many shades, so its edge is ambiguous. Save it without smoothing, in a lossless format.',
    );
  }
  const masks =
    layer && tones.length <= 2
      ? { [layer]: markedOf(tones, width * height) }
      : byValues(tones, namesOf(tones, palette), layer, values);
  return { masks, width, height };
}
