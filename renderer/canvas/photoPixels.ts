import type { Size } from '../../shared/geometry.ts';
import type { Patch } from '../../shared/masks/compose.ts';

const SMALLEST = 600;

function context({ width, height }: Size): OffscreenCanvasRenderingContext2D {
  const found = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!found) throw new Error('There is not enough memory to show this photo.');
  return found;
}

/** A decoded photo and its halvings, from which any part can be read at any power of two. */
export class PhotoPixels implements Size {
  readonly width: number;
  readonly height: number;
  readonly #levels: (ImageBitmap | OffscreenCanvas)[];

  constructor(bitmap: ImageBitmap) {
    ({ width: this.width, height: this.height } = bitmap);
    this.#levels = [bitmap];
    for (let last = this.#levels[0]; Math.max(last.width, last.height) > 2 * SMALLEST;) {
      const half = context({ width: Math.ceil(last.width / 2), height: Math.ceil(last.height / 2) });
      half.drawImage(last, 0, 0, last.width / 2, last.height / 2);
      this.#levels.push((last = half.canvas));
    }
  }

  /** The whole photo at a small size. */
  shrunk(size: Size): ImageData {
    const target = context(size);
    target.imageSmoothingQuality = 'medium';
    target.drawImage(this.#levels[this.#levels.length - 1], 0, 0, size.width, size.height);
    return target.getImageData(0, 0, size.width, size.height);
  }

  read(patch: Patch): ImageData {
    const level = Math.min(Math.max(0, -Math.log2(patch.zoom)), this.#levels.length - 1);
    const scale = patch.zoom * 2 ** level;
    const target = context(patch);
    // From four times up, an annotator needs to see where each pixel ends.
    target.imageSmoothingEnabled = patch.zoom < 4;
    target.setTransform(scale, 0, 0, scale, -patch.x, -patch.y);
    target.drawImage(this.#levels[level], 0, 0);
    return target.getImageData(0, 0, patch.width, patch.height);
  }
}
