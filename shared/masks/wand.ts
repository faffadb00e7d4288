import { clamp, type Box, type Point, type Size } from '../geometry.ts';
import { LAYER_TRAITS, type Layer } from '../layers.ts';
import { components } from './components.ts';
import { contains, EMPTY, forEachSpan, fromPixels, pushRun, type Mask } from './mask.ts';

/** In grey levels. Anything fainter is the camera's noise. */
const FAINTEST = 2;

/** The part of the photo that an outline from this click depends on. */
export function wandWindow(click: Point, layer: Layer, photo: Size): Box {
  const reach = Math.max(12, LAYER_TRAITS[layer].look.reach * Math.min(photo.width, photo.height));
  const [x, right] = [-reach, reach].map((d) => clamp(Math.round(click.x + d), 0, photo.width));
  const [y, bottom] = [-reach, reach].map((d) => clamp(Math.round(click.y + d), 0, photo.height));
  return { x, y, width: right - x, height: bottom - y };
}

function smooth(values: Float32Array, { width, height }: Size, radius: number): Float32Array {
  const along = (source: Float32Array, step: number, length: number): Float32Array =>
    source.map((_, i) => {
      const at = Math.floor(i / step) % length;
      let sum = 0;
      for (let d = -radius; d <= radius; d++) sum += source[i + (clamp(at + d, 0, length - 1) - at) * step];
      return sum / (2 * radius + 1);
    });
  return along(along(values, 1, width), width, height);
}

/**
 * Prepares to outline the lesion under a click, from the green channel of its window.
 * The result takes a tolerance from 0 to 1; at 0.5 the edge lies halfway between lesion and surroundings.
 * A red lesion is as dark as the vessel that it touches, so its outline stops at `vessels`.
 */
export function wand(
  green: ArrayLike<number>,
  click: Point,
  layer: Layer,
  photo: Size,
  vessels: Mask,
): (tolerance: number) => Mask {
  const window = wandWindow(click, layer, photo);
  const { width, height } = window;
  const grain = Math.round(Math.min(photo.width, photo.height) / 1400);
  const sign = LAYER_TRAITS[layer].look.bright ? 1 : -1;
  const levels = smooth(
    Float32Array.from(green, (value) => value * sign),
    window,
    grain * LAYER_TRAITS[layer].look.softness,
  );
  // Black is the camera's surround, and says nothing of the retina beside it.
  const retina = levels.filter((_, i) => green[i] > 4).sort();
  const background = retina[retina.length >> 1];

  const blocked = new Uint8Array(levels.length);
  if (['MA', 'HE'].includes(layer) && !contains(vessels, click, photo.width)) {
    // With a margin, or the outline would run along the vessel's dim edge.
    const margin = 2 * grain;
    const block = (y: number, left: number, right: number): void => {
      const [from, to] = [left - margin, right + margin].map((x) => clamp(x - window.x, 0, width));
      for (
        let row = Math.max(0, y - window.y - margin);
        row <= Math.min(height - 1, y - window.y + margin);
        row++
      )
        blocked.fill(1, row * width + from, row * width + to);
    };
    forEachSpan(vessels, photo.width, block, window.y, window.y + height);
  }

  // A click lands near a small lesion's darkest point, rarely on it.
  const column = Math.floor(click.x) - window.x;
  const row = Math.floor(click.y) - window.y;
  const slack = 1 + 2 * grain;
  let seed = row * width + column;
  for (let y = Math.max(0, row - slack); y <= Math.min(height - 1, row + slack); y++) {
    for (let x = Math.max(0, column - slack); x <= Math.min(width - 1, column + slack); x++) {
      if (!blocked[y * width + x] && levels[y * width + x] > levels[seed]) seed = y * width + x;
    }
  }
  if (blocked[seed]) blocked.fill(0);
  const contrast = levels[seed] - background;

  return (tolerance) => {
    if (!(contrast >= FAINTEST)) return EMPTY;
    const edge = levels[seed] - contrast * tolerance;
    const like = fromPixels(levels.map((level, i) => Number(level >= edge && green[i] > 4 && !blocked[i])));
    const at = { x: seed % width, y: Math.floor(seed / width) };
    const patch = components(like, width).find((part) => contains(part, at, width)) ?? EMPTY;
    const edges: number[] = [];
    forEachSpan(patch, width, (y, left, right) => {
      const start = (window.y + y) * photo.width + window.x;
      pushRun(edges, start + left, start + right);
    });
    return Uint32Array.from(edges);
  };
}
