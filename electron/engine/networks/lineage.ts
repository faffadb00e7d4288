// A version is a base, which came with some release, and the models that a clinic has retrained on top of it.
import { entriesByTask } from '../../../shared/models.ts';
import { TARGETS, type Target } from '../../../shared/training.ts';
import type { Card, Cards } from './cards.ts';

export const OWN_DATA = {
  name: "A clinic's own photos",
  credit: 'Its graders and annotators',
  terms: 'Private to it',
};

export function retrainedIn(cards: Cards): Target[] {
  return TARGETS.filter((target) => cards[target]?.training.data.some(({ name }) => name === OWN_DATA.name));
}

export function hasOlderBase(cards: Cards, bundled: Cards): boolean {
  return entriesByTask<Card>(bundled).some(
    ([task, { generation }]) => (cards[task]?.generation ?? 0) < generation,
  );
}
