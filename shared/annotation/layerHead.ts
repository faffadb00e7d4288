import type { Layer } from '../layers.ts';

export const ROLES = ['annotator', 'imported', 'consensus'] as const;
/** What a layer began from. */
export const ORIGINS = ['blank', 'proposal', 'imported'] as const;
export const CONSENSUS = 'Consensus';

export interface Owner {
  role: (typeof ROLES)[number];
  annotator: string;
}

/** The current state of one person's layer, without its pixels. */
export interface LayerHead extends Owner {
  layer: Layer;
  origin: (typeof ORIGINS)[number];
  approved: boolean;
  /** Equal for equal masks. */
  digest: string;
  /** False if the layer has never been approved and has no pixel that a person has decided. */
  worked: boolean;
  /** The time of its latest revision. */
  madeAt: string;
  /** The other masks of its layer when these pixels were last approved, by `maskId`. */
  basis: readonly string[] | null;
}

export function sameOwner(a: Owner, b: Owner): boolean {
  return a.role === b.role && a.annotator === b.annotator;
}
