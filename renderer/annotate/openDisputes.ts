import { disputes, isSettled, type Candidate } from '../../shared/annotation/review.ts';
import type { Layer } from '../../shared/layers.ts';
import type { StoredLayer } from '../engine/pictures.ts';
import type { Opened } from '../stores/drafts.ts';
import type { Desk } from './desk.ts';

const found = new WeakMap<Opened, Partial<Record<Layer, Candidate[]>>>();

/** The layers that a consensus is drawn from. */
export function opinionsOf({ opened }: Desk, layer: Layer): StoredLayer[] {
  return opened.layers.filter((stored) => stored.layer === layer && stored.role !== 'consensus');
}

export function openDisputes(desk: Desk, layer: Layer): Candidate[] {
  if (desk.opened.work.editing.role !== 'consensus') return [];
  const known = found.get(desk.opened) ?? {};
  found.set(desk.opened, known);
  known[layer] ??= disputes(
    layer,
    opinionsOf(desk, layer).map(({ mask }) => mask),
    desk.size,
  );
  return known[layer].filter((dispute) => !isSettled(dispute, desk.sheet.layers[layer]));
}
