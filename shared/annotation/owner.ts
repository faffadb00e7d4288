// Whose layer an edit goes to. The page and the engine must agree on it.
import type { Layer } from '../layers.ts';
import { samePerson } from '../people.ts';
import { CONSENSUS, type LayerHead, type Owner } from './layerHead.ts';

/** A person at work, on their own layers or on the consensus. */
export interface Editing {
  role: 'annotator' | 'consensus';
  author: string;
}

/** Names match regardless of case, and the spelling already stored for the photo is kept. */
export function ownerOf({ role, author }: Editing, layer: Layer, heads: readonly LayerHead[]): Owner {
  if (role === 'consensus') return { role, annotator: CONSENSUS };
  const theirs = heads.filter((head) => head.role === role && samePerson(author, head.annotator));
  const onLayer = theirs.filter((head) => head.layer === layer);
  const existing = onLayer.find(({ annotator }) => annotator === author) ?? onLayer.at(0) ?? theirs.at(0);
  return { role, annotator: existing?.annotator ?? author };
}

/** Whether a consensus makes sense on a photo: some layer has two masks, of which one may be a consensus already. */
export function allowsConsensus(heads: readonly LayerHead[]): boolean {
  return new Set(heads.map(({ layer }) => layer)).size < heads.length;
}

/** The masks that a consensus on this layer is drawn from. */
export function workToSettle<Head extends LayerHead>(heads: readonly Head[], layer: Layer): Head[] {
  return heads.filter((head) => head.layer === layer && head.role !== 'consensus');
}
