// Outlines the lesion under a click, from its contrast with its surroundings and the model's chances.
import { clamp, distance, type Box, type Point, type Size } from '../geometry.ts';
import type { Layer } from '../layers.ts';
import { contains, EMPTY, forEachSpan, pushRun, type Mask } from './mask.ts';
import { lookOf, type Look } from './outlineLooks.ts';

/** In grey levels. Anything fainter is the camera's noise. */
const FAINTEST = 1.5;
/** The camera's black surround says nothing of the retina beside it. */
const BLACK = 4;
/** Each pass takes the lesion's size and shade from the one before. */
const PASSES = 3;
/** How far an outline can reach, as a share of the photo's shorter side. */
const REACH: Partial<Record<Layer, number>> = { MA: 0.015, VS: 0.03, OD: 0.2, OC: 0.2 };
const USUAL_REACH = 0.08;

export interface Click extends Point {
  /** Whether it says that this place is part of the lesion. */
  inside: boolean;
  /** How far it lies from the edge of the outline that it corrects. All that is nearer to it is likely to be wrong too. */
  depth: number;
}

const DEEPEST = 100;
const DIRECTIONS = Array.from({ length: 24 }, (_, i) => (i * Math.PI) / 12);

/** A click that says that `shape` is wrong at this point. */
export function correctionAt({ x, y }: Point, shape: Mask, width: number): Click {
  const taken = contains(shape, { x, y }, width);
  const reachesEdge = (reach: number): boolean =>
    DIRECTIONS.some(
      (angle) =>
        contains(shape, { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) }, width) !== taken,
    );
  let depth = 1;
  while (depth < DEEPEST && !reachesEdge(depth)) depth++;
  return { x, y, inside: !taken, depth: depth % DEEPEST };
}

export interface Scene {
  layer: Layer;
  photo: Size;
  /** The green channel of the click's `wandWindow`. */
  green: ArrayLike<number>;
  vessels: Mask;
  /** The model's chance at a pixel, from 0 to 255, unless its proposal is hidden. */
  chanceAt?: (x: number, y: number) => number;
}

/** The part of the photo that an outline from this click depends on. */
export function wandWindow(click: Point, layer: Layer, photo: Size): Box {
  const reach = Math.max(12, (REACH[layer] ?? USUAL_REACH) * Math.min(photo.width, photo.height));
  const [x, right] = [-reach, reach].map((d) => clamp(Math.round(click.x + d), 0, photo.width));
  const [y, bottom] = [-reach, reach].map((d) => clamp(Math.round(click.y + d), 0, photo.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** The mean round a pixel, by a table of sums. A radius between two whole ones blends them. */
function blurOf(
  values: ArrayLike<number>,
  { width, height }: Size,
): (x: number, y: number, radius: number) => number {
  const stride = width + 1;
  const sums = new Uint32Array(stride * (height + 1));
  for (let y = 0; y < height; y++)
    for (let x = 0, row = 0; x < width; x++)
      sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1] + (row += values[y * width + x]);
  function box(x: number, y: number, radius: number): number {
    const left = Math.max(0, x - radius);
    const right = Math.min(width, x + radius + 1);
    const top = Math.max(0, y - radius);
    const bottom = Math.min(height, y + radius + 1);
    const sum =
      sums[bottom * stride + right] -
      sums[bottom * stride + left] -
      sums[top * stride + right] +
      sums[top * stride + left];
    return sum / ((right - left) * (bottom - top));
  }
  return (x, y, radius) => {
    const whole = Math.floor(radius);
    return box(x, y, whole) * (1 - radius + whole) + box(x, y, whole + 1) * (radius - whole);
  };
}

/** The pixels that are joined to a seed, and that `belongs` accepts. */
function flood(
  seeds: readonly Point[],
  { width, height }: Size,
  belongs: (x: number, y: number) => boolean,
): number[] {
  const tried = new Uint8Array(width * height);
  const region: number[] = [];
  function reach(x: number, y: number): void {
    if (x < 0 || y < 0 || x >= width || y >= height || tried[y * width + x]) return;
    tried[y * width + x] = 1;
    if (belongs(x, y)) region.push(y * width + x);
  }
  for (const { x, y } of seeds) reach(x, y);
  for (const at of region) {
    const x = at % width;
    const y = (at - x) / width;
    reach(x - 1, y);
    reach(x + 1, y);
    reach(x, y - 1);
    reach(x, y + 1);
  }
  return region;
}

function nearest(points: readonly Point[], x: number, y: number): number {
  let least = Infinity;
  for (const point of points) least = Math.min(least, (point.x - x) ** 2 + (point.y - y) ** 2);
  return Math.sqrt(least);
}

/**
 * Prepares to outline from a first click. The result takes any clicks that correct it, and a tolerance from 0 to 1,
 * of which 0.5 is what an expert would most often draw.
 */
export function wand(
  { layer, photo, green, vessels, chanceAt }: Scene,
  first: Point,
  trial?: Look,
): (corrections: readonly Click[], tolerance: number) => Mask {
  const window = wandWindow(first, layer, photo);
  const { width, height } = window;
  const side = Math.min(photo.width, photo.height);
  const within = ({ x, y }: Point): Point => ({
    x: clamp(Math.floor(x) - window.x, 0, width - 1),
    y: clamp(Math.floor(y) - window.y, 0, height - 1),
  });
  const seed = within(first);
  const blurred = blurOf(green, window);
  const onVessel = new Uint8Array(width * height);
  const markVessel = (y: number, left: number, right: number): unknown =>
    onVessel.fill(1, ...[left, right].map((x) => (y - window.y) * width + clamp(x - window.x, 0, width)));
  forEachSpan(vessels, photo.width, markVessel, window.y, window.y + height);

  function surroundings(reach: number): number {
    const levels: number[] = [];
    for (let i = 0; i < 225; i++) {
      const x = Math.round(seed.x + (((i % 15) - 7) * reach) / 7);
      const y = Math.round(seed.y + ((Math.floor(i / 15) - 7) * reach) / 7);
      if (x >= 0 && x < width && green[y * width + x] > BLACK) levels.push(blurred(x, y, 1));
    }
    return Float32Array.from(levels).sort()[levels.length >> 1];
  }

  const look = { ...lookOf(layer, blurred(seed.x, seed.y, 1) > surroundings(0.03 * side)), ...trial };
  const sign = look.bright ? 1 : -1;
  const vesselCost = onVessel[seed.y * width + seed.x] ? 0 : look.vessel;

  function regionFor(corrections: readonly Click[], tolerance: number): number[] {
    const clicks = corrections.map((click) => ({ ...click, ...within(click) }));
    const included = [seed, ...clicks.filter(({ inside }) => inside)];
    const excluded = clicks.filter(({ inside }) => !inside);
    let radius = Math.max(2, look.guess * side);
    let region: number[] = [];
    for (let pass = 0; pass < PASSES; pass++) {
      const blur = look.blur * radius;
      const outer = surroundings(look.around * radius + side / 500);
      const inner =
        pass === 0
          ? blurred(seed.x, seed.y, Math.min(blur, side / 1400))
          : region.reduce((sum, at) => sum + green[at], 0) / region.length;
      if (
        pass === 0 &&
        !(sign * (inner - outer) >= FAINTEST) &&
        !((chanceAt?.(seed.x + window.x, seed.y + window.y) ?? 0) > 255 * look.neutral)
      )
        return [];
      const contrast = Math.max(FAINTEST, sign * (inner - outer));
      const pushes: (Point & { by: number })[] = [];
      /** Above 0 in the lesion. */
      const score = (x: number, y: number): number => {
        const near = nearest(included, x, y);
        let value = (sign * (blurred(x, y, blur) - outer)) / contrast - look.edge + tolerance - 0.5;
        value -= (look.distance * near) / radius + vesselCost * onVessel[y * width + x];
        if (chanceAt) value += look.model * (chanceAt(x + window.x, y + window.y) / 255 - look.neutral);
        if (excluded.length > 0)
          value -= look.cut * Math.max(0, (2 * near) / (near + nearest(excluded, x, y)) - 1 || 0);
        for (const { x: across, y: down, inside, depth } of clicks) {
          const away = ((across - x) ** 2 + (down - y) ** 2) / (look.reach * depth + 1) ** 2;
          value += (inside ? 1 : -1) * (look.shift + look.sureness / (1 + away * away));
        }
        for (const push of pushes)
          value +=
            push.by * Math.exp(-((push.x - x) ** 2 + (push.y - y) ** 2) / (2 * (look.spread * radius) ** 2));
        return value;
      };
      // Each click bends the score round it until it holds. A second round mends what later clicks have undone.
      const held = [{ ...seed, inside: true }, ...clicks];
      for (const { x, y, inside } of [...held, ...held]) {
        const lack = look.firmness - (inside ? 1 : -1) * score(x, y);
        if (lack > 0) pushes.push({ x, y, by: inside ? lack : -lack });
      }
      const isClicked = (points: readonly Point[], x: number, y: number): boolean =>
        nearest(points, x, y) === 0;
      region = flood(
        included,
        window,
        (x, y) =>
          green[y * width + x] > BLACK &&
          !isClicked(excluded, x, y) &&
          (score(x, y) > 0 || isClicked(included, x, y)),
      );
      if (region.length === 0) break;
      radius = Math.max(
        2,
        Math.sqrt(region.length / Math.PI),
        ...included.map((point) => distance(point, seed) / 2),
      );
    }
    return region;
  }

  return (corrections, tolerance) => {
    const edges: number[] = [];
    for (const at of Uint32Array.from(regionFor(corrections, tolerance)).sort()) {
      const pixel = (window.y + Math.floor(at / width)) * photo.width + window.x + (at % width);
      pushRun(edges, pixel, pixel + 1);
    }
    return edges.length > 0 ? Uint32Array.from(edges) : EMPTY;
  };
}
