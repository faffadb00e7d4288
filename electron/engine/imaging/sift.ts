// Lowe's SIFT, which OpenCV.js leaves out. Key points are not refined below a pixel, and each gets one direction.
import { range } from 'd3-array';
import type { Point } from '../../../shared/geometry.ts';
import type { Grey } from './grey.ts';
import { withOpenCv } from './opencv.ts';

const LAYERS = 3;
const FIRST_SIGMA = 1.6;
const BORDER = 5;
const EDGE_RATIO = 10;
export const DESCRIPTOR_LENGTH = 128;

export interface KeyPoint extends Point {
  sigma: number;
  /** In radians, clockwise on the screen. */
  angle: number;
  descriptor: Uint8Array;
}

interface Octave {
  blurred: Float32Array[];
  width: number;
  height: number;
}

const sigmaOf = (layer: number): number => FIRST_SIGMA * 2 ** (layer / LAYERS);

function pyramid({ values, width, height }: Grey): Promise<Octave[]> {
  return withOpenCv((cv, own) => {
    const octaves: Octave[] = [];
    let base = Float32Array.from(values, (value) => value / 255);
    while (Math.min(width, height) > 4 * BORDER) {
      const image = own(new cv.Mat(height, width, cv.CV_32F));
      image.data32F.set(base);
      const blurred = range(LAYERS + 3).map((layer) => {
        // A camera's own blur is taken to be half a pixel.
        const had = layer > 0 ? sigmaOf(layer - 1) : octaves.length > 0 ? FIRST_SIGMA : 0.5;
        const more = Math.sqrt(sigmaOf(layer) ** 2 - had ** 2);
        if (more > 0) cv.GaussianBlur(image, image, new cv.Size(0, 0), more);
        return image.data32F.slice();
      });
      octaves.push({ blurred, width, height });
      const wide = width;
      [width, height] = [width >> 1, height >> 1];
      base = new Float32Array(width * height).map(
        (_, i) => blurred[LAYERS][2 * (Math.floor(i / width) * wide + (i % width))],
      );
    }
    return octaves;
  });
}

function isCorner([below, here, above]: Float32Array[], at: number, width: number): boolean {
  const value = here[at];
  for (const layer of [here, below, above]) {
    for (let row = at - width; row <= at + width; row += width)
      for (let i = row - 1; i <= row + 1; i++)
        if (value > 0 ? layer[i] > value : layer[i] < value) return false;
  }
  const xx = here[at + 1] + here[at - 1] - 2 * value;
  const yy = here[at + width] + here[at - width] - 2 * value;
  const xy = (here[at + width + 1] - here[at + width - 1] - here[at - width + 1] + here[at - width - 1]) / 4;
  return (xx + yy) ** 2 * EDGE_RATIO < (EDGE_RATIO + 1) ** 2 * (xx * yy - xy * xy);
}

type Visit = (dx: number, dy: number, strength: number, turn: number) => void;

/** `turn` is the gradient's direction, as a share of a circle. */
function forEachGradient(
  { width, height }: Octave,
  image: Float32Array,
  { x, y }: Point,
  radius: number,
  visit: Visit,
): void {
  for (let row = Math.max(1, y - radius); row <= Math.min(height - 2, y + radius); row++) {
    for (let column = Math.max(1, x - radius); column <= Math.min(width - 2, x + radius); column++) {
      const at = row * width + column;
      const across = image[at + 1] - image[at - 1];
      const down = image[at + width] - image[at - width];
      visit(
        column - x,
        row - y,
        Math.sqrt(across * across + down * down),
        Math.atan2(down, across) / (2 * Math.PI),
      );
    }
  }
}

function directionAt(octave: Octave, layer: number, point: Point): number {
  const spread = 1.5 * sigmaOf(layer);
  const votes = new Float64Array(36);
  forEachGradient(octave, octave.blurred[layer], point, Math.round(3 * spread), (dx, dy, strength, turn) => {
    votes[(Math.round(turn * 36) + 36) % 36] +=
      strength * Math.exp(-(dx * dx + dy * dy) / (2 * spread * spread));
  });
  const near = (all: Float64Array, i: number): number => all[(i + 36) % 36];
  const smooth = votes.map(
    (vote, i) =>
      6 * vote + 4 * (near(votes, i - 1) + near(votes, i + 1)) + near(votes, i - 2) + near(votes, i + 2),
  );
  const peak = smooth.indexOf(Math.max(...smooth));
  const left = near(smooth, peak - 1);
  const right = near(smooth, peak + 1);
  return ((peak + (0.5 * (left - right)) / (left - 2 * smooth[peak] + right || 1)) * 2 * Math.PI) / 36;
}

function describe(octave: Octave, layer: number, point: Point, angle: number): Uint8Array {
  const cell = 3 * sigmaOf(layer);
  const cos = Math.cos(angle) / cell;
  const sin = Math.sin(angle) / cell;
  const votes = new Float64Array(DESCRIPTOR_LENGTH);
  forEachGradient(
    octave,
    octave.blurred[layer],
    point,
    Math.round(cell * 2.5 * Math.SQRT2),
    (dx, dy, strength, turn) => {
      const u = dx * cos + dy * sin;
      const v = dy * cos - dx * sin;
      if (Math.abs(u) >= 2.5 || Math.abs(v) >= 2.5) return;
      // Counted anticlockwise, as OpenCV does.
      const direction = (angle / (2 * Math.PI) - turn + 2) * 8;
      const weight = strength * Math.exp(-(u * u + v * v) / 8);
      for (let corner = 0; corner < 8; corner++) {
        const row = Math.floor(v + 1.5) + (corner & 1);
        const column = Math.floor(u + 1.5) + ((corner >> 1) & 1);
        const bin = Math.floor(direction) + (corner >> 2);
        if (row < 0 || row > 3 || column < 0 || column > 3) continue;
        const share =
          (1 - Math.abs(v + 1.5 - row)) * (1 - Math.abs(u + 1.5 - column)) * (1 - Math.abs(direction - bin));
        votes[(row * 4 + column) * 8 + (bin % 8)] += weight * share;
      }
    },
  );
  const cap = 0.2 * Math.hypot(...votes);
  const capped = votes.map((vote) => Math.min(vote, cap));
  const scale = 512 / (Math.hypot(...capped) || 1);
  return Uint8Array.from(capped, (vote) => Math.min(255, Math.round(vote * scale)));
}

/** The strongest `most` extremes of the difference of Gaussians that exceed `contrast`, on grey from 0 to 1. */
export async function sift(
  grey: Grey,
  contrast: number,
  most: number,
  wanted: (point: Point) => boolean = () => true,
): Promise<KeyPoint[]> {
  const found = (await pyramid(grey)).flatMap((octave, level) => {
    const { blurred, width, height } = octave;
    const differences = blurred.slice(1).map((image, i) => image.map((value, at) => value - blurred[i][at]));
    const points = [];
    for (let layer = 1; layer <= LAYERS; layer++) {
      const around = differences.slice(layer - 1, layer + 2);
      for (let y = BORDER; y < height - BORDER; y++) {
        for (let x = BORDER; x < width - BORDER; x++) {
          const strength = Math.abs(around[1][y * width + x]);
          if (strength > contrast && isCorner(around, y * width + x, width))
            points.push({ x, y, layer, strength, octave, scale: 2 ** level });
        }
      }
    }
    return points;
  });
  return found
    .filter(({ x, y, scale }) => wanted({ x: x * scale, y: y * scale }))

    .sort((a, b) => b.strength - a.strength)
    .slice(0, most)
    .map(({ x, y, layer, octave, scale }) => {
      const angle = directionAt(octave, layer, { x, y });
      return {
        x: x * scale,
        y: y * scale,
        sigma: sigmaOf(layer) * scale,
        angle,
        descriptor: describe(octave, layer, { x, y }, angle),
      };
    });
}
