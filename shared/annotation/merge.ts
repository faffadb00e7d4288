// Resolves a save conflict: reapplies one window's unsaved edits to the version that another window saved.
import { byKey, type Layer } from '../layers.ts';
import { difference, intersect, sameMask, subtract, union } from '../masks/mask.ts';
import { samePoint, type Sheet, type SheetLayer } from './sheet.ts';

interface Versions<T> {
  /** What this window last saved. */
  base: T;
  mine: T;
  theirs: T;
}

const withdrew = ({ base, mine }: Versions<SheetLayer>): boolean =>
  base.approved && !mine.approved && sameMask(base.mask, mine.mask);

const approvedAnew = ({ base, mine }: Versions<SheetLayer>): boolean =>
  mine.approved && (!base.approved || mine.basis !== base.basis || !sameMask(base.mask, mine.mask));

function mergeLayer(versions: Versions<SheetLayer>): SheetLayer {
  const { base, mine, theirs } = versions;
  const decidedHere = subtract(mine.touched, base.touched);
  const decidedOnlyThere = subtract(theirs.touched, union(base.touched, mine.touched));
  const changedHere = subtract(union(difference(base.mask, mine.mask), decidedHere), decidedOnlyThere);
  const mask = union(subtract(theirs.mask, changedHere), intersect(mine.mask, changedHere));
  const approvedHere = approvedAnew(versions) && sameMask(mask, mine.mask);
  return {
    mask,
    touched: union(subtract(theirs.touched, subtract(base.touched, mine.touched)), decidedHere),
    threshold: mine.threshold === base.threshold ? theirs.threshold : mine.threshold,
    approved: approvedHere || (theirs.approved && sameMask(mask, theirs.mask) && !withdrew(versions)),
    basis: approvedHere ? mine.basis : theirs.basis,
  };
}

/** An approval applies to exact pixels. `lapsed` lists the layers that lose theirs because the merge changed their pixels. */
export function mergeSheets({ base, mine, theirs }: Versions<Sheet>): { sheet: Sheet; lapsed: Layer[] } {
  const codes = Object.keys(mine.layers);
  const versions = byKey(codes, (layer) => ({
    base: base.layers[layer],
    mine: mine.layers[layer],
    theirs: theirs.layers[layer],
  }));
  const layers = byKey(codes, (layer) => mergeLayer(versions[layer]));
  const wasApproved = (layer: Layer): boolean =>
    approvedAnew(versions[layer]) || (theirs.layers[layer].approved && !withdrew(versions[layer]));
  return {
    sheet: { layers, fovea: samePoint(base.fovea, mine.fovea) ? theirs.fovea : mine.fovea },
    lapsed: codes.filter((layer) => wasApproved(layer) && !layers[layer].approved),
  };
}
