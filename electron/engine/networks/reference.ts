// Checks a bundled network against the outputs that the recipe recorded from PyTorch, on a pattern that both can generate.
import { sum } from 'd3-array';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Square } from '../../../shared/geometry.ts';
import type { NetworkTask } from '../../../shared/models.ts';
import { BUNDLED_MODELS } from '../locations.ts';
import { outputsOf, type Network } from './network.ts';
import { normalise, type Planes } from './normalise.ts';
import { valuesOf } from './values.ts';

/** Every `step`th value of a tensor. */
export interface Probe {
  step: number;
  values: number[];
}

/** Each list has the input's probe, then each output's. */
export function referenceOf(task: NetworkTask): { square: Square; sample: Probe[]; pattern: Probe[] } {
  return JSON.parse(readFileSync(join(BUNDLED_MODELS, task, 'reference.json'), 'utf8')) as ReturnType<
    typeof referenceOf
  >;
}

export function pattern(size: number): Planes {
  const pixels = new Uint8Array(size * size * 3);
  const inside = new Uint8Array(size * size);
  for (let i = 0; i < inside.length; i++) {
    const x = i % size;
    const y = Math.floor(i / size);
    inside[i] = x + y > size / 4 ? 255 : 0;
    for (let c = 0; c < 3; c++)
      pixels[3 * i + c] = 160 - 60 * c + (((x * (c + 2) + y * 3) >> 4) % 23) + ((x * y) % 5);
  }
  return { pixels, inside };
}

/** For the input and each output, the mean error as a share of the values' mean size. */
export async function errorsOf(network: Network, crop: Planes, probes: readonly Probe[]): Promise<number[]> {
  const found = [valuesOf(() => normalise(crop, network.card.input)), ...(await outputsOf([network], crop))];
  return probes.map(
    ({ step, values }, n) =>
      values.reduce((total, value, i) => total + Math.abs(value - found[n][i * step]), 0) /
      sum(values, Math.abs),
  );
}
