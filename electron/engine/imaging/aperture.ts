// The camera's aperture: an ellipse, which the sensor's edges may cut. Names are burned in outside it.
// Unlike the retina's outline, it takes in nothing for being bright, and it is given only where it is certain.
import { greatest, quantile, range } from 'd3-array';
import { clamp, type Point, type Size } from '../../../shared/geometry.ts';
import { components } from '../../../shared/masks/components.ts';
import { area, forEachSpan, fromPixels, intersect, measure, type Mask } from '../../../shared/masks/mask.ts';
import { ellipse, polygon } from '../../../shared/masks/shapes.ts';
import { toSharp, type Picture } from '../formats/photo.ts';
import { beyond, fitEllipse, type Ellipse } from './ellipseFit.ts';

/** The longer side of the copy that is measured. Lengths here are in its pixels. */
const SKETCH = 512;
const ON_RIM = 1.5;
/** Taken off the rim, where the retina blends with whatever lies beside it. */
const MARGIN = 1;
/** Shares of the retina's contrast at which its edge is sought. Dim rims need the lower ones. */
const LEVELS = [0.2, 0.1, 0.05];
const SMALLEST_SHARE_OF_FRAME = 0.05;
/** Data sets that were resized to a square have apertures up to 1.5 times as tall as wide. */
const MOST_STRETCH = 1.7;
const SECTORS = 120;
/** The rim must be seen on this much of the whole ellipse, and of the part that the sensor holds. */
const LEAST_RIM = { whole: 0.3, uncut: 0.6 };
/** The sensor's edge must be seen on this much of its length. */
const LEAST_EDGE = 0.15;
/** The strip outside the aperture that must be empty. What is drawn there may go on inside. */
const STRIP = { from: 2, to: 4 };
/** In grey levels: above the noise and glow of a surround, and below any writing that is meant to be read. */
const MARK = 36;
/** A camera's notch shows retina outside the ellipse, on up to so many sectors. */
const NOTCH_SECTORS = 8;
/** A bright rim lights the surround beside it, by up to this share of its own contrast. */
const GLOW = 0.25;

export type Doubt = 'no rim' | 'several pictures' | 'marks at the rim';
type Colour = readonly number[];
const BLACK: Colour = [0, 0, 0];

/** The sensor's straight edges. Each is infinite if that side is uncut, or is cut only by the picture's own edge. */
interface Aperture extends Ellipse {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

function colourAt({ pixels, width, height }: Picture, { x, y }: Point): Colour {
  const at = 3 * (clamp(Math.floor(y), 0, height - 1) * width + clamp(Math.floor(x), 0, width - 1));
  return [pixels[at], pixels[at + 1], pixels[at + 2]];
}

const contrast = (a: Colour, b: Colour): number => Math.max(...a.map((level, c) => Math.abs(level - b[c])));

function contrastsWith([r, g, b]: Colour, { pixels, width, height }: Picture): Uint8Array {
  return new Uint8Array(width * height).map((_, i) =>
    Math.max(Math.abs(pixels[3 * i] - r), Math.abs(pixels[3 * i + 1] - g), Math.abs(pixels[3 * i + 2] - b)),
  );
}

function commonestAtEdge(sketch: Picture): Colour {
  const { width, height } = sketch;
  const edge = [
    ...range(width).flatMap((x) => [0, height].map((y) => ({ x, y }))),
    ...range(height).flatMap((y) => [0, width].map((x) => ({ x, y }))),
  ];
  const alike = Map.groupBy(
    edge.map((point) => colourAt(sketch, point)),
    String,
  );
  return greatest(alike.values(), ({ length }) => length)?.[0] ?? BLACK;
}

/** The patches that could be photos, largest first. Lines of text, bars and frames are not among them. */
function blobsAmong(patches: Mask[], { width, height }: Size): Mask[] {
  return patches
    .filter((patch) => area(patch) >= SMALLEST_SHARE_OF_FRAME * width * height)
    .filter((patch) => {
      const { box } = measure(patch, width);
      const stretch = Math.max(box.width / box.height, box.height / box.width);
      return stretch < 2.5 && area(patch) > 0.4 * box.width * box.height;
    })
    .sort((a, b) => area(b) - area(a));
}

type Side = 'left' | 'right' | 'top' | 'bottom';

/** Where each row and column of the patch ends, unless that is at the picture's edge. */
function endsOf(patch: Mask, { width, height }: Size): Record<Side, Point[]> {
  const rows = new Map<number, [number, number]>();
  const columns = new Map<number, [number, number]>();
  forEachSpan(patch, width, (y, left, right) => {
    rows.set(y + 0.5, [rows.get(y + 0.5)?.[0] ?? left, right]);
    for (let x = left + 0.5; x < right; x++) columns.set(x, [columns.get(x)?.[0] ?? y, y + 1]);
  });
  return {
    left: [...rows].map(([y, [x]]) => ({ x, y })).filter(({ x }) => x > 0),
    right: [...rows].map(([y, [, x]]) => ({ x, y })).filter(({ x }) => x < width),
    top: [...columns].map(([x, [y]]) => ({ x, y })).filter(({ y }) => y > 0),
    bottom: [...columns].map(([x, [, y]]) => ({ x, y })).filter(({ y }) => y < height),
  };
}

/** The innermost straight edge on one side. A label that lies against the sensor's edge makes an outer one. */
function cutOn(side: Side, ends: Point[], rim: Ellipse): number {
  const outward = side === 'left' || side === 'top' ? -1 : 1;
  const axis = side === 'left' || side === 'right' ? 'x' : 'y';
  const [radius, other] = axis === 'x' ? [rim.across, rim.down] : [rim.down, rim.across];
  const places = ends.filter((end) => beyond(rim, end) < -ON_RIM).map((end) => end[axis]);
  const straight = [...Map.groupBy(places, (at) => at)].flatMap(([at, { length }]) => {
    const chord = 2 * other * Math.sqrt(1 - ((at - rim[axis]) / radius) ** 2);
    return length >= LEAST_EDGE * Math.max(chord, other) ? [at] : [];
  });
  return greatest(straight, (at) => -outward * at) ?? outward * Infinity;
}

const pastCuts = ({ left, right, top, bottom }: Aperture, { x, y }: Point): number =>
  Math.max(left - x, x - right, top - y, y - bottom);
const outside = (aperture: Aperture, point: Point): number =>
  Math.max(beyond(aperture, point), pastCuts(aperture, point));

function sectorOf(rim: Ellipse, { x, y }: Point): number {
  const turns = Math.atan2((y - rim.y) / rim.down, (x - rim.x) / rim.across) / (2 * Math.PI);
  return Math.floor((turns + 1) * SECTORS) % SECTORS;
}

function fitTo(blob: Mask, size: Size): Aperture | null {
  const ends = endsOf(blob, size);
  const points = Object.values(ends).flat();
  const { box } = measure(blob, size.width);
  const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const rim = fitEllipse(
    points.filter((_, i) => i % 3 === 0),
    middle,
    ON_RIM,
  );
  if (!rim || Math.max(rim.across / rim.down, rim.down / rim.across) > MOST_STRETCH) return null;
  const cut = (side: Side): number => cutOn(side, ends[side], rim);
  const aperture = { ...rim, left: cut('left'), right: cut('right'), top: cut('top'), bottom: cut('bottom') };

  const uncut = range(SECTORS).filter((sector) => {
    const angle = ((sector + 0.5) / SECTORS) * 2 * Math.PI;
    const x = rim.x + rim.across * Math.cos(angle);
    const y = rim.y + rim.down * Math.sin(angle);
    return x > 0 && y > 0 && x < size.width && y < size.height && pastCuts(aperture, { x, y }) < 0;
  });
  const onRim = points.filter((point) => Math.abs(beyond(rim, point)) <= ON_RIM);
  const sectors = new Set(onRim.map((point) => sectorOf(rim, point)));
  const seen = uncut.filter((sector) => sectors.has(sector)).length;
  return seen >= Math.max(LEAST_RIM.whole * SECTORS, LEAST_RIM.uncut * uncut.length) ? aperture : null;
}

/** Whether a colour is the retina's, dimmed or brightened, as in a notch or in the glow of a bright rim. */
function isShadeOf(retina: Colour, colour: Colour, surround: Colour): boolean {
  const [whole, part] = [retina, colour].map((each) => each.map((level, c) => level - surround[c]));
  const dot = (a: Colour, b: Colour): number => a.reduce((sum, level, c) => sum + level * b[c], 0);
  const share = clamp(dot(part, whole) / (dot(whole, whole) || 1), 0, 1.3);
  return (
    contrast(
      part,
      whole.map((level) => share * level),
    ) < MARK
  );
}

function touchesRim(sketch: Picture, aperture: Aperture, surround: Colour, contrasts: Uint8Array): boolean {
  const notch = new Set<number>();
  for (let i = 0; i < contrasts.length; i++) {
    if (contrasts[i] < MARK) continue;
    const point = { x: (i % sketch.width) + 0.5, y: Math.floor(i / sketch.width) + 0.5 };
    const gap = outside(aperture, point);
    if (gap < STRIP.from || gap > STRIP.to) continue;
    if (pastCuts(aperture, point) >= STRIP.from && beyond(aperture, point) < 0) return true;
    const dx = point.x - aperture.x;
    const dy = point.y - aperture.y;
    const share = 1 - (gap + STRIP.from) / Math.hypot(dx, dy);
    const retina = colourAt(sketch, { x: aperture.x + share * dx, y: aperture.y + share * dy });
    if (!isShadeOf(retina, colourAt(sketch, point), surround)) return true;
    if (contrasts[i] > GLOW * contrast(retina, surround)) notch.add(sectorOf(aperture, point));
  }
  return notch.size > NOTCH_SECTORS;
}

function toMask(aperture: Aperture, sketch: Size, size: Size): Mask {
  const wider = size.width / sketch.width;
  const taller = size.height / sketch.height;
  const across = (aperture.across - MARGIN) * wider;
  const down = (aperture.down - MARGIN) * taller;
  const box = { x: aperture.x * wider - across, y: aperture.y * taller - down };
  const [left, right] = [aperture.left + MARGIN, aperture.right - MARGIN].map((x) =>
    clamp(x * wider, 0, size.width),
  );
  const [top, bottom] = [aperture.top + MARGIN, aperture.bottom - MARGIN].map((y) =>
    clamp(y * taller, 0, size.height),
  );
  const sensor = [
    { x: left, y: top },
    { x: right, y: top },
    { x: right, y: bottom },
    { x: left, y: bottom },
  ];
  return intersect(ellipse({ ...box, width: 2 * across, height: 2 * down }, size), polygon(sensor, size));
}

/** Whether something bright lies within the aperture but apart from the retina, as a label on a dark patch does. */
function holdsIsland(others: Mask[], within: Mask, contrasts: Uint8Array): boolean {
  const bright = intersect(within, fromPixels(contrasts, 2 * MARK));
  return others.some((patch) => intersect(patch, bright).length > 0);
}

/** The pixels of the photo that lie inside the aperture, or why that is not certain. */
export async function findAperture(photo: Picture): Promise<Mask | Doubt> {
  const { data, info } = await toSharp(photo)
    .resize(SKETCH, SKETCH, { fit: 'inside', kernel: 'linear' })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const sketch = { pixels: data, width: info.width, height: info.height };
  let doubt: Doubt = 'no rim';
  // Black first: a photo on a page has the page's colour at its edge.
  for (const surround of [BLACK, commonestAtEdge(sketch)]) {
    const contrasts = contrastsWith(surround, sketch);
    const full =
      quantile(
        contrasts.filter((_, i) => i % 7 === 0),
        0.9,
      ) ?? 0;
    const patchesAt = (level: number): Mask[] =>
      components(fromPixels(contrasts, Math.max(4, level * full)), sketch.width);
    // At the lower levels, a glow round the retina joins it to whatever is written there.
    const brightest = patchesAt(LEVELS[0]);
    const [, ...islands] = brightest.toSorted((a, b) => area(b) - area(a));
    for (const level of LEVELS) {
      const patches = level === LEVELS[0] ? brightest : patchesAt(level);
      const blobs = blobsAmong(patches, sketch);
      const aperture = blobs.length > 0 && fitTo(blobs[0], sketch);
      if (!aperture) continue;
      // One grade cannot apply to two pictures, and the second could show anything.
      if (blobs.slice(1).some((other) => area(other) > 0.3 * area(blobs[0]))) return 'several pictures';
      const others = [...islands, ...patches.filter((patch) => patch !== blobs[0])];
      if (
        !touchesRim(sketch, aperture, surround, contrasts) &&
        !holdsIsland(others, toMask(aperture, sketch, sketch), contrasts)
      )
        return toMask(aperture, sketch, photo);
      doubt = 'marks at the rim';
      // A lower level could only find a wider rim, with those marks inside it.
      break;
    }
  }
  return doubt;
}
