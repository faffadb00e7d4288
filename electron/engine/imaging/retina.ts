// Finds and crops the retina. The twin of models/recipe/retina.py, held equal by the parity test.
import { cross, range } from 'd3-array';
import type { Sharp } from 'sharp';
import {
  boundingBox,
  convexHull,
  fromCrop,
  toCrop,
  type Box,
  type Point,
  type Size,
  type Square,
} from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import {
  area,
  contains,
  forEachSpan,
  fromPixels,
  measure,
  subtract,
  toPixels,
  unionAll,
} from '../../../shared/masks/mask.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import { toSharp, type Picture } from '../formats/photo.ts';
import { withinBands } from './bands.ts';

const SKETCH = 512;
/** Taken off the edge, in the sketch's pixels. It removes the blended rim, and burned-in text with it. */
const RIM = 2;

export interface Retina {
  /** Convex, so that a dark haemorrhage at the edge stays inside. */
  outline: Point[];
  square: Square;
  /**
   * Whether a point of the photo is a light surround. The outline bridges a camera's notch, and white let in
   * there looks like an exudate. The recipe needs no twin of this: all its photos have dark surrounds.
   */
  isSurround?: (point: Point) => boolean;
}

export interface Crop extends Picture {
  /** 255 where a pixel shows retina, else 0. */
  inside: Uint8Array;
}

async function resized(picture: Sharp, size: Size, kernel: 'linear' | 'lanczos3'): Promise<Picture> {
  const pixels = await picture
    .resize({ ...size, fit: 'fill', kernel })
    .raw()
    .toBuffer();
  return { pixels, ...size };
}

/** sharp's own enlarging shifts a picture by half a pixel, which is much of a small vessel's width. */
async function enlarged(square: Picture, side: number): Promise<Picture> {
  const scale = side / square.width;
  const shift = 0.5 - 0.5 / scale;
  const pixels = await toSharp(square)
    .affine([scale, 0, 0, scale], { idx: shift, idy: shift })
    .raw()
    .toBuffer();
  return { pixels, width: side, height: side };
}

const isColoured = (colour: number[]): boolean =>
  Math.max(...colour) > 40 && Math.max(...colour) - Math.min(...colour) > 12;

function cornerColour({ pixels, width, height }: Picture): number[] {
  const n = Math.max(1, Math.round(Math.min(width, height) * 0.03));
  const ends = (length: number): number[][] => [range(n), range(length - n, length)];
  const corners = cross(ends(height), ends(width), (rows, columns) =>
    cross(rows, columns, (y, x) => (y * width + x) * 3),
  );
  const medianOf = (places: number[]): number[] =>
    [0, 1, 2].map((c) => Uint8Array.from(places, (i) => pixels[i + c]).sort()[places.length >> 1]);
  // Where half of the field is blacked out, two corners show retina, and only the others show the surround.
  const candidates = [corners.flat(), ...corners].map(medianOf);
  return candidates.find((colour) => !isColoured(colour)) ?? candidates[0];
}

/** The pixels that differ from the camera's surround, whether that is black, grey or white. */
function litPixels(sketch: Picture, [r, g, b]: number[]): Uint8Array {
  const { pixels } = sketch;
  const lit = new Uint8Array(sketch.width * sketch.height);
  // Four coloured corners mean that the picture fills its frame.
  if (isColoured([r, g, b])) return lit.fill(1);
  const distances = lit.map((_, i) =>
    Math.max(Math.abs(pixels[i * 3] - r), Math.abs(pixels[i * 3 + 1] - g), Math.abs(pixels[i * 3 + 2] - b)),
  );
  const threshold = Math.max(4, 0.07 * distances.toSorted()[Math.floor(distances.length * 0.9)]);
  return distances.map((value) => Number(value > threshold));
}

function erode(lit: Uint8Array, { width, height }: Size): Uint8Array {
  const along = (source: Uint8Array, step: number, length: number): Uint8Array =>
    source.map((_, i) => {
      const at = Math.floor(i / step) % length;
      // The sensor's edge is blended with the band beside it.
      if (at === 0 || at === length - 1) return 0;
      for (let d = Math.max(-RIM, -at); d <= RIM && at + d < length; d++) if (!source[i + d * step]) return 0;
      return 1;
    });
  return along(along(lit, 1, width), width, height);
}

/** Null where nothing stands out from the surround. Whether it is a retina is for the networks to say. */
export async function findRetina(photo: Picture): Promise<Retina | null> {
  const frame = withinBands(photo);
  const scale = SKETCH / Math.max(frame.width, frame.height);
  const [width, height] = [frame.width, frame.height].map((n) => Math.max(1, Math.round(n * scale)));
  const framed = toSharp(photo).extract({
    left: frame.x,
    top: frame.y,
    width: frame.width,
    height: frame.height,
  });
  const sketch = await resized(framed, { width, height }, 'linear');
  const corner = cornerColour(sketch);
  const lit = fromPixels(erode(litPixels(sketch, corner), sketch));
  const patches = components(lit, width);
  const largest = patches.reduce((most, patch) => Math.max(most, area(patch)), 0);
  if (largest < 0.03 * width * height) return null;

  const corners: Point[] = [];
  forEachSpan(unionAll(patches.filter((patch) => area(patch) >= 0.1 * largest)), width, (y, left, right) => {
    for (const x of [left, right]) corners.push({ x, y }, { x, y: y + 1 });
  });
  const hull = convexHull(corners).map(({ x, y }) => ({
    x: (x * frame.width) / width,
    y: (y * frame.height) / height,
  }));
  const outline = hull.map(({ x, y }) => ({ x: frame.x + x, y: frame.y + y }));
  const box = boundingBox(hull);
  // No camera's field is a strip, and the square around a long one would not fit in memory.
  if (Math.max(box.width, box.height) > 4 * Math.min(box.width, box.height)) return null;
  const side = Math.max(1, Math.round(Math.max(box.width, box.height)));
  const left = frame.x + Math.round(box.x + (box.width - side) / 2);
  const top = frame.y + Math.round(box.y + (box.height - side) / 2);
  const square = { left, top, side };
  if (Math.min(...corner) < 100) return { outline, square };

  const atFrame = ({ x, y, ...size }: Box): boolean =>
    x === 0 || y === 0 || x + size.width === width || y + size.height === height;
  const unlit = components(subtract(Uint32Array.of(0, width * height), lit), width);
  const surround = unionAll(unlit.filter((patch) => atFrame(measure(patch, width).box)));
  return {
    outline,
    square,
    isSurround: ({ x, y }) =>
      contains(
        surround,
        { x: ((x - frame.x) * width) / frame.width, y: ((y - frame.y) * height) / frame.height },
        width,
      ),
  };
}

/** The square at full size, black where it leaves the photo. */
export function cutSquare(photo: Picture, { left, top, side }: Square): Picture {
  const pixels = new Uint8Array(side * side * 3);
  const from = Math.max(0, left);
  const to = Math.min(photo.width, left + side);
  for (let y = Math.max(0, top); y < Math.min(photo.height, top + side); y++) {
    const row = photo.pixels.subarray((y * photo.width + from) * 3, (y * photo.width + to) * 3);
    pixels.set(row, ((y - top) * side + from - left) * 3);
  }
  return { pixels, width: side, height: side };
}

/** Scales the retina's square, or a larger crop of it, to a network's size. */
export async function scaleCrop(square: Picture, retina: Retina, side: number): Promise<Crop> {
  const size = { width: side, height: side };
  const outline = retina.outline.map((point) => toCrop(point, retina.square, side));
  const scaled = side > square.width ? enlarged(square, side) : resized(toSharp(square), size, 'lanczos3');
  const inside = toPixels(polygon(outline, size), size);
  for (let i = 0; retina.isSurround && i < inside.length; i++) {
    const centre = { x: (i % side) + 0.5, y: Math.floor(i / side) + 0.5 };
    if (inside[i] && retina.isSurround(fromCrop(centre, retina.square, side))) inside[i] = 0;
  }
  return { ...(await scaled), inside };
}
