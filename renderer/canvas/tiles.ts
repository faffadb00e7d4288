import { boundingBox, type Box, type Point, type Size } from '../../shared/geometry.ts';
import { difference, measure } from '../../shared/masks/mask.ts';
import { compose, OUTLINE, PLAIN, type Look, type Patch, type Wash } from '../../shared/masks/compose.ts';
import type { PhotoPixels } from './photoPixels.ts';
import type { Viewport } from './viewport.ts';
import { LRUCache } from 'lru-cache';

const TILE = 512;
const KEPT = 96;

interface Tile {
  patch: Patch;
  photo: ImageData;
  canvas: OffscreenCanvas;
  /** The part, in the tile's own pixels, that no longer shows what it should. */
  stale: Box | null;
}

const corners = ({ x, y, width, height }: Box): Point[] => [
  { x, y },
  { x: x + width, y: y + height },
];
const whole = ({ width, height }: Size): Box => ({ x: 0, y: 0, width, height });

/** The photo with its masks, in tiles of about the screen's resolution, made when they first come into view. */
export class Tiles {
  readonly #photo: PhotoPixels;
  readonly #tiles = new LRUCache<string, Tile>({ max: KEPT });
  #washes: readonly Wash[] = [];
  #look = PLAIN;

  constructor(photo: PhotoPixels) {
    this.#photo = photo;
  }

  show(washes: readonly Wash[], look: Look): void {
    const style = (all: readonly Wash[], how: Look): string =>
      JSON.stringify([how, all.map(({ colour, outline }) => [colour, outline])]);
    if (style(washes, look) !== style(this.#washes, this.#look)) {
      for (const tile of this.#tiles.values()) tile.stale = whole(tile.patch);
    } else {
      washes.forEach(({ mask }, i) => {
        if (mask === this.#washes[i].mask) return;
        const changed = difference(mask, this.#washes[i].mask);
        if (changed.length > 0) this.#spoil(measure(changed, this.#photo.width).box);
      });
    }
    this.#washes = washes;
    this.#look = look;
  }

  /** `view` and `pane` are in device pixels. */
  draw(target: CanvasRenderingContext2D, view: Viewport, pane: Size): void {
    // Tiles are shrunk rather than stretched, so that no detail the screen could show is lost.
    const zoom = 2 ** Math.ceil(Math.log2(view.scale) - 0.2);
    const step = view.scale / zoom;
    const width = Math.ceil(this.#photo.width * zoom);
    const height = Math.ceil(this.#photo.height * zoom);
    const first = (origin: number): number => Math.max(0, Math.floor(-origin / step / TILE)) * TILE;
    for (let y = first(view.y); y < height && view.y + y * step < pane.height; y += TILE) {
      for (let x = first(view.x); x < width && view.x + x * step < pane.width; x += TILE) {
        const patch = { x, y, zoom, width: Math.min(TILE, width - x), height: Math.min(TILE, height - y) };
        // Whole screen pixels, or seams would show between tiles.
        const [from, to] = corners(patch).map((p) => ({
          x: Math.round(view.x + p.x * step),
          y: Math.round(view.y + p.y * step),
        }));
        target.drawImage(this.#fresh(patch), from.x, from.y, to.x - from.x, to.y - from.y);
      }
    }
  }

  #spoil(box: Box): void {
    for (const tile of this.#tiles.values()) {
      const { x, y, zoom, width, height } = tile.patch;
      // A little more all round, since a neighbour may have become an outline.
      const left = Math.max(0, Math.floor(box.x * zoom) - x - OUTLINE);
      const top = Math.max(0, Math.floor(box.y * zoom) - y - OUTLINE);
      const right = Math.min(width, Math.ceil((box.x + box.width) * zoom) - x + OUTLINE);
      const bottom = Math.min(height, Math.ceil((box.y + box.height) * zoom) - y + OUTLINE);
      if (right <= left || bottom <= top) continue;
      tile.stale = boundingBox([
        { x: left, y: top },
        { x: right, y: bottom },
        ...(tile.stale ? corners(tile.stale) : []),
      ]);
    }
  }

  #fresh(patch: Patch): OffscreenCanvas {
    const key = `${patch.zoom} ${patch.x} ${patch.y}`;
    const tile = this.#tiles.get(key) ?? {
      patch,
      photo: this.#photo.read(patch),
      canvas: new OffscreenCanvas(patch.width, patch.height),
      stale: whole(patch),
    };
    this.#tiles.set(key, tile);

    if (tile.stale) {
      const { x, y, width, height } = tile.stale;
      const image = new ImageData(width, height);
      for (let row = 0; row < height; row++) {
        const from = ((y + row) * patch.width + x) * 4;
        image.data.set(tile.photo.data.subarray(from, from + width * 4), row * width * 4);
      }
      const part = { x: patch.x + x, y: patch.y + y, width, height, zoom: patch.zoom };
      compose(image.data, part, this.#photo.width, this.#washes, this.#look);
      tile.canvas.getContext('2d', { alpha: false })?.putImageData(image, x, y);
      tile.stale = null;
    }
    return tile.canvas;
  }
}
