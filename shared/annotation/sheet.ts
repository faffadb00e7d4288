// One annotator's work on one photo, and the edits to it. Every edit returns a new sheet.
import type { Point } from '../geometry.ts';
import type { Layer } from '../layers.ts';
import { EMPTY, sameMask, subtract, union, unionAll, type Mask } from '../masks/mask.ts';

export interface LayerState {
  mask: Mask;
  /** The pixels that a person has decided, either way. No threshold changes them. */
  touched: Mask;
  /** The threshold applied to the model's proposal; null for a layer that did not begin from one. */
  threshold: number | null;
  approved: boolean;
}

export interface SheetLayer extends LayerState {
  /** The other masks of the layer, by `maskId`, at its last approval or when a consensus last took them in. */
  basis: readonly string[] | null;
}

export interface Sheet {
  layers: Record<Layer, SheetLayer>;
  fovea: Point | null;
}

export type Edit = (sheet: Sheet) => Sheet;

export const BLANK: SheetLayer = {
  mask: EMPTY,
  touched: EMPTY,
  threshold: null,
  approved: false,
  basis: null,
};

export const samePoint = (a: Point | null, b: Point | null): boolean => a?.x === b?.x && a?.y === b?.y;

export const sameBasis = (a: SheetLayer['basis'], b: SheetLayer['basis']): boolean =>
  JSON.stringify(a) === JSON.stringify(b);

export const sameState = (a: LayerState, b: LayerState): boolean =>
  a.approved === b.approved &&
  a.threshold === b.threshold &&
  sameMask(a.mask, b.mask) &&
  sameMask(a.touched, b.touched);

/** An approval applies to exact pixels, so an edit that changes them clears it. */
export function change(layer: Layer, make: (state: SheetLayer) => Partial<SheetLayer>): Edit {
  return (sheet) => {
    const before = sheet.layers[layer];
    const changed = make(before);
    const approved = before.approved && sameMask(changed.mask ?? before.mask, before.mask);
    return { ...sheet, layers: { ...sheet.layers, [layer]: { ...before, approved, ...changed } } };
  };
}

export function inTurn(...edits: Edit[]): Edit {
  return (sheet) => edits.reduce((result, edit) => edit(result), sheet);
}

export const paint = (layer: Layer, shape: Mask): Edit =>
  change(layer, ({ mask, touched }) => ({ mask: union(mask, shape), touched: union(touched, shape) }));

export const erase = (layer: Layer, shape: Mask): Edit =>
  change(layer, ({ mask, touched }) => ({ mask: subtract(mask, shape), touched: union(touched, shape) }));

export const accept = (layer: Layer, shape: Mask): Edit =>
  change(layer, ({ touched }) => ({ touched: union(touched, shape) }));

export const reclassify = (from: Layer, to: Layer, lesion: Mask): Edit =>
  inTurn(erase(from, lesion), paint(to, lesion));

/** Within `region`, the layer becomes `shape`. */
export const replace = (layer: Layer, region: Mask, shape: Mask): Edit =>
  change(layer, ({ mask, touched }) => ({
    mask: union(subtract(mask, region), shape),
    touched: unionAll([touched, region, shape]),
  }));

/** `basis` identifies the layer's other masks that the person could see when approving. */
export const approve = (layer: Layer, basis: readonly string[]): Edit =>
  change(layer, () => ({ approved: true, basis }));

export const withdrawApproval = (layer: Layer): Edit => change(layer, () => ({ approved: false }));

export const restore = (layer: Layer, { mask, touched, threshold }: LayerState): Edit =>
  change(layer, () => ({ mask, touched, threshold }));

export const moveFovea =
  (fovea: Point): Edit =>
  (sheet) => ({ ...sheet, fovea });
