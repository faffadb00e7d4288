// What each layer shows when a photo is opened, or when its analysis or other people's work has changed.
import { basisFor, maskDecision } from '../decisions/masks.ts';
import type { Size } from '../geometry.ts';
import type { Layer } from '../layers.ts';
import { fromRunLengths, type RunLengths } from '../masks/coding.ts';
import { components } from '../masks/components.ts';
import { subtract, type Mask } from '../masks/mask.ts';
import { sameOwner, type LayerHead } from './layerHead.ts';
import { ownerOf, workToSettle, type Editing } from './owner.ts';
import { agreed } from './review.ts';
import { BLANK, sameState, type LayerState, type SheetLayer } from './sheet.ts';
import { AWAITS_PROPOSAL, recutLayer } from './threshold.ts';

export interface SavedLayer extends LayerHead, LayerState {
  revisions: number;
  everApproved: boolean;
  /** For a consensus: the pixels where other masks have newly come to differ from it. Null if none of them has changed. */
  changedSince: RunLengths | null;
}

export interface Sources {
  /** The saved layers of every author. */
  layers: readonly SavedLayer[];
  proposal: Partial<Record<Layer, { mask: Mask; threshold: number }>>;
  blankStart: boolean;
}

export interface LayerStart {
  state: SheetLayer;
  origin: LayerHead['origin'];
  /** The number of this layer's revisions that are saved in the project. */
  revisions: number;
  /**
   * Set if the project does not hold `state` yet. It is saved with the layer's next edit or approval,
   * so that looking at a photo changes nothing.
   */
  unsaved: { action: string; from: SheetLayer } | null;
}

interface Beginning extends Pick<LayerStart, 'state' | 'origin'> {
  action: string;
}

function beginning(origin: Beginning['origin'], action: string, state: Partial<SheetLayer>): Beginning {
  return { origin, action, state: { ...BLANK, ...state } };
}

function beginOwn(layer: Layer, { layers, proposal, blankStart }: Sources): Beginning {
  if (blankStart) return beginning('blank', 'Began blank', {});
  const all = layers.filter((each) => each.layer === layer);
  const imported = all.find(({ role }) => role === 'imported');
  if (imported) return beginning('imported', 'Began from the imported mask', { mask: imported.mask });
  // A consensus with no other masks to settle is never in force, but its drawing is kept as the starting point.
  const [only] = all;
  if (all.length === 1 && only.role === 'consensus' && only.mask.length > 0)
    return beginning(only.origin, 'Began from the consensus', { mask: only.mask });
  const proposed = proposal[layer];
  if (!proposed) return beginning('blank', 'Began blank, before analysis', { threshold: AWAITS_PROPOSAL });
  const { mask, threshold } = proposed;
  return beginning('proposal', "Began from the model's proposal", { mask, threshold });
}

function beginConsensus(others: readonly SavedLayer[], basis: string[]): Beginning {
  const assisted = others.some(({ origin }) => origin === 'proposal');
  const mask = agreed(others.map((other) => other.mask));
  return beginning(assisted ? 'proposal' : 'blank', 'Began from the pixels that all agree on', {
    mask,
    basis,
  });
}

type Update = Pick<Beginning, 'state' | 'action'> | undefined;

function updateOwn(own: SavedLayer, sources: Sources, photo: Size): Update {
  if (own.everApproved) return undefined;
  const neverCut = own.threshold === null || own.threshold === AWAITS_PROPOSAL;
  // A layer whose edits were all undone starts afresh, like one that was never edited.
  if (own.touched.length === 0 && (sources.blankStart || (own.mask.length === 0 && neverCut)))
    return beginOwn(own.layer, sources);
  const proposed = sources.proposal[own.layer];
  if (!proposed || own.threshold !== AWAITS_PROPOSAL) return undefined;
  const mask = recutLayer(own.layer, own, components(proposed.mask, photo.width), photo);
  return { action: "Added the model's proposal", state: { ...own, mask, threshold: proposed.threshold } };
}

function updateConsensus(own: SavedLayer, { layers }: Sources, photo: Size): Update {
  if (own.changedSince === null) return undefined;
  if (own.approved && maskDecision(layers, own.layer).inForce?.role === 'consensus') return undefined;
  const touched = subtract(own.touched, fromRunLengths(own.changedSince, photo));
  return {
    action: 'Reopened where the work that it settles has changed',
    state: { ...own, touched, approved: false, basis: basisFor(own, layers) },
  };
}

export function startingPoint(layer: Layer, editing: Editing, sources: Sources, photo: Size): LayerStart {
  const { layers } = sources;
  const owner = { layer, ...ownerOf(editing, layer, layers) };
  const own = layers.find((each) => each.layer === layer && sameOwner(each, owner));
  const isConsensus = editing.role === 'consensus';
  if (!own) {
    const { state, origin, action } = isConsensus
      ? beginConsensus(workToSettle(layers, layer), basisFor(owner, layers))
      : beginOwn(layer, sources);
    return { state, origin, revisions: 0, unsaved: { action, from: BLANK } };
  }
  const saved = { state: own, origin: own.origin, revisions: own.revisions, unsaved: null };
  const update = (isConsensus ? updateConsensus : updateOwn)(own, sources, photo);
  if (!update || (!isConsensus && sameState(update.state, own))) return saved;
  return { ...saved, state: update.state, unsaved: { action: update.action, from: own } };
}
