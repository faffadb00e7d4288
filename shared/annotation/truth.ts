import type { Layer } from '../layers.ts';
import { sameMask, type Mask } from '../masks/mask.ts';

export const ROLES = ['annotator', 'imported', 'consensus'] as const;
/** What a layer began from. An annotator's layer that began from an imported one is a correction of it. */
export const ORIGINS = ['blank', 'proposal', 'imported'] as const;
export const CONSENSUS = 'Consensus';

export interface Owner {
  role: (typeof ROLES)[number];
  annotator: string;
}

export interface LayerHead extends Owner {
  layer: Layer;
  origin: (typeof ORIGINS)[number];
  approved: boolean;
}

export type Truth =
  | { found: true; mask: Mask; fromProposal: boolean }
  | { found: false; why: 'not annotated' | 'not approved' | 'annotators disagree' };

export function sameOwner(a: Owner, b: Owner): boolean {
  return a.role === b.role && a.annotator === b.annotator;
}

function rank({ role, origin }: LayerHead): number {
  if (role === 'consensus') return 3;
  if (role === 'imported') return 1;
  return origin === 'imported' ? 2 : 0;
}

/**
 * The ground truth among everyone's layers of one class on one photo. Only approved layers count:
 * a consensus, else a correction of an imported mask, else the imported mask, else the annotators' if they agree.
 */
export function groundTruth(layers: readonly (LayerHead & { mask: Mask })[]): Truth {
  const approved = layers.filter((layer) => layer.approved);
  if (approved.length === 0)
    return { found: false, why: layers.length > 0 ? 'not approved' : 'not annotated' };
  const best = approved.filter((layer) => rank(layer) === Math.max(...approved.map(rank)));
  if (!best.every(({ mask }) => sameMask(mask, best[0].mask)))
    return { found: false, why: 'annotators disagree' };
  return { found: true, mask: best[0].mask, fromProposal: best.some(({ origin }) => origin === 'proposal') };
}
