// How the outline tool weighs what it sees. `test/bench/outline.ts tune` finds these on IDRiD's training photos.
import type { Layer } from '../layers.ts';

export interface Look {
  /** Where the edge lies between the surroundings (0) and the lesion's mean (1). */
  edge: number;
  /** The blur, and how far off the surroundings are sampled, in radii of the lesion. */
  blur: number;
  around: number;
  /** The radius first assumed, as a share of the photo's shorter side. */
  guess: number;
  /** The weight of the model's chance, and the chance at which it is neutral. */
  model: number;
  neutral: number;
  /** What each radius of distance from the clicks costs, and lying on a vessel. */
  distance: number;
  vessel: number;
  /** How far past the edge a correcting click is taken to lie, and how far its effect spreads, in radii. */
  firmness: number;
  spread: number;
  /** What a correcting click adds everywhere, what it adds nearby, and how many of its depths that reaches. */
  shift: number;
  sureness: number;
  reach: number;
  /** The cost of lying nearer to a click that excludes than to one that includes. */
  cut: number;
}

// prettier-ignore
export const LOOKS = {
  MA: { edge: 0.5, blur: 0.45, around: 5.4, guess: 0.0024, model: 0.3, neutral: 0.4, distance: 0.15, vessel: 0.5, firmness: 0.33, spread: 0.7, cut: 0.2, shift: 0.02, sureness: 0.4, reach: 1.3 },
  HE: { edge: 0.5, blur: 0.16, around: 3.6, guess: 0.0083, model: 0.6, neutral: 0.4, distance: 0.12, vessel: 0.75, firmness: 0.15, spread: 0.47, cut: 0.2, shift: 0.02, sureness: 0.4, reach: 2 },
  EX: { edge: 0.5, blur: 0.3, around: 4.5, guess: 0.004, model: 0.2, neutral: 0.4, distance: 0.1, vessel: 0, firmness: 0.15, spread: 1, cut: 0.2, shift: 0.02, sureness: 0.4, reach: 1.3 },
  SE: { edge: 0.5, blur: 0.3, around: 3, guess: 0.015, model: 0.5, neutral: 0.4, distance: 0.1, vessel: 0, firmness: 0.15, spread: 0.7, cut: 0.13, shift: 0.02, sureness: 0.4, reach: 1.3 },
} satisfies Record<string, Look>;

const BRIGHT: Partial<Record<Layer, boolean>> = {
  MA: false,
  HE: false,
  VS: false,
  EX: true,
  SE: true,
  OD: true,
};
const OTHERS: Partial<Record<Layer, Look>> = {
  ...LOOKS,
  OD: { ...LOOKS.SE, guess: 0.08, blur: 0.1, around: 2 },
  VS: { ...LOOKS.MA, vessel: 0, distance: 0.02 },
};

/** A project's own layer is outlined like an exudate or a haemorrhage, by whether the click is on something bright. */
export function lookOf(layer: Layer, brighter: boolean): Look & { bright: boolean } {
  const bright = BRIGHT[layer] ?? brighter;
  return { ...(OTHERS[layer] ?? (bright ? LOOKS.EX : { ...LOOKS.HE, vessel: 0 })), bright };
}
