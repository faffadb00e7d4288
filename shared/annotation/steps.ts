// A step is what one gesture changed. It is the unit of undo, and of a layer's history.
import type { Point } from '../geometry.ts';
import type { Layer } from '../layers.ts';
import { difference, EMPTY, overlaps, union, type Mask } from '../masks/mask.ts';
import { samePoint, type Sheet, type SheetLayer } from './sheet.ts';

type Settings = Pick<SheetLayer, 'threshold' | 'approved' | 'basis'>;

export interface LayerStep {
  layer: Layer;
  /** The pixels that flipped. */
  mask: Mask;
  touched: Mask;
  before: Settings;
  after: Settings;
}

export interface Step {
  action: string;
  layers: LayerStep[];
  fovea: { before: Point | null; after: Point | null } | null;
}

const flipped = (a: Mask, b: Mask): Mask => (a === b ? EMPTY : difference(a, b));
const settings = ({ threshold, approved, basis }: SheetLayer): Settings => ({ threshold, approved, basis });

export function layerStep(layer: Layer, before: SheetLayer, after: SheetLayer): LayerStep {
  return {
    layer,
    mask: flipped(before.mask, after.mask),
    touched: flipped(before.touched, after.touched),
    before: settings(before),
    after: settings(after),
  };
}

function changesAnything({ mask, touched, before, after }: LayerStep): boolean {
  return mask.length + touched.length > 0 || JSON.stringify(before) !== JSON.stringify(after);
}

/** Null if nothing differs. */
export function stepBetween(before: Sheet, after: Sheet, action: string): Step | null {
  const layers = Object.keys(after.layers)
    .map((layer) => layerStep(layer, before.layers[layer], after.layers[layer]))
    .filter(changesAnything);
  const moved = !samePoint(before.fovea, after.fovea);
  if (layers.length === 0 && !moved) return null;
  return { action, layers, fovea: moved ? { before: before.fovea, after: after.fovea } : null };
}

/** Undoes a step (`before`) or redoes it (`after`). */
export function cross(sheet: Sheet, step: Step, to: 'before' | 'after'): Sheet {
  const layers = { ...sheet.layers };
  for (const { layer, mask, touched, [to]: settings } of step.layers) {
    const state = layers[layer];
    layers[layer] = {
      mask: difference(state.mask, mask),
      touched: difference(state.touched, touched),
      ...settings,
    };
  }
  return { layers, fovea: step.fovea ? step.fovea[to] : sheet.fovea };
}

const pixelsOf = ({ mask, touched }: LayerStep): Mask => union(mask, touched);

/**
 * The undo steps that remain valid after the external change `outside`: those that overlap neither the pixels that it
 * changed nor those of a later step that was dropped.
 */
export function stepsClearOf(steps: readonly Step[], outside: Step, sheet: Sheet): Step[] {
  const changed = new Map(outside.layers.map((change) => [change.layer, pixelsOf(change)]));
  const clashes = (change: LayerStep): boolean => {
    const pixels = changed.get(change.layer);
    const recuts = change.before.threshold !== change.after.threshold;
    return pixels !== undefined && (recuts || overlaps(pixelsOf(change), pixels));
  };
  // Undo must not bring back an approval that was given for other pixels.
  const rebased = (change: LayerStep): LayerStep => {
    if (!changed.has(change.layer)) return change;
    const unapproved = { ...settings(sheet.layers[change.layer]), approved: false };
    return { ...change, before: unapproved, after: unapproved };
  };

  const kept: Step[] = [];
  for (const step of steps.toReversed()) {
    if (step.layers.some(clashes)) {
      for (const change of step.layers)
        changed.set(change.layer, union(changed.get(change.layer) ?? EMPTY, pixelsOf(change)));
      continue;
    }
    const layers = step.layers.map(rebased).filter(changesAnything);
    const fovea = outside.fovea ? null : step.fovea;
    if (layers.length > 0 || fovea) kept.push({ ...step, layers, fovea });
  }
  return kept.reverse();
}

export function bytesOf({ layers }: Step): number {
  return layers.reduce((sum, { mask, touched }) => sum + mask.byteLength + touched.byteLength, 64);
}
