import type { Layer } from '../layers.ts';

export const ROLES = ['annotator', 'imported', 'consensus'] as const;
/** What a layer began from. */
export const ORIGINS = ['blank', 'proposal', 'imported'] as const;
export const CONSENSUS = 'Consensus';

export interface Owner {
  role: (typeof ROLES)[number];
  annotator: string;
}

/** One person's layer as it stands, without its pixels. */
export interface LayerHead extends Owner {
  layer: Layer;
  origin: (typeof ORIGINS)[number];
  approved: boolean;
  /** Equal for equal masks. */
  digest: string;
  /** False for a layer that nobody has ever approved, and in which no pixel stands decided by a person. */
  worked: boolean;
  /** The time of its latest revision. */
  madeAt: string;
  /** The other masks of its layer when these pixels were last approved, by `maskId`. */
  basis: readonly string[] | null;
}

export function sameOwner(a: Owner, b: Owner): boolean {
  return a.role === b.role && a.annotator === b.annotator;
}
