import { agreed } from '../../shared/annotation/review.ts';
import { BLANK, type SheetLayer } from '../../shared/annotation/sheet.ts';
import { sameOwner, type LayerHead } from '../../shared/annotation/layerHead.ts';
import { ownerOf } from '../../shared/annotation/owner.ts';
import { byKey, LAYERS, type Layer } from '../../shared/layers.ts';
import type { Proposal, StoredLayer } from '../engine/pictures.ts';

/** Whose layers are being edited, and by whom. */
export interface Editing {
  role: 'annotator' | 'consensus';
  author: string;
  blankStart: boolean;
}

export interface LayerStart {
  state: SheetLayer;
  origin: LayerHead['origin'];
  /** How many the project holds. With none, the layer exists only once it is edited or approved. */
  revisions: number;
}

export function startingPoint(
  stored: readonly StoredLayer[],
  proposal: Proposal,
  editing: Editing,
): Record<Layer, LayerStart> {
  return byKey(LAYERS, (layer) => {
    const all = stored.filter((each) => each.layer === layer);
    const own = all.find((each) => sameOwner(each, ownerOf(editing, layer, stored)));
    if (own) return { state: own, origin: own.origin, revisions: own.revisions };
    const fresh = (origin: LayerStart['origin'], state: Partial<SheetLayer>): LayerStart => ({
      state: { ...BLANK, ...state },
      origin,
      revisions: 0,
    });

    if (editing.role === 'consensus') {
      const assisted = all.some(({ origin }) => origin === 'proposal');
      return fresh(assisted ? 'proposal' : 'blank', { mask: agreed(all.map(({ mask }) => mask)) });
    }
    if (editing.blankStart) return fresh('blank', {});
    const imported = all.find(({ role }) => role === 'imported');
    if (imported) return fresh('imported', { mask: imported.mask });
    const proposed = proposal[layer];
    return proposed
      ? fresh('proposal', { mask: proposed.mask, threshold: proposed.threshold })
      : fresh('blank', {});
  });
}
