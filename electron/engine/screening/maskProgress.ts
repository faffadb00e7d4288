import type { Database } from 'better-sqlite3';
import { setImmediate } from 'node:timers/promises';
import { isDisputed, maskDecision } from '../../../shared/decisions/masks.ts';
import { IDRID_LAYERS } from '../../../shared/layers.ts';
import { layerHeads } from '../project/layers.ts';
import { findPhotos } from '../project/photoSearch.ts';
import { updateListings } from './listings.ts';

/** How many photos are at a stage, and the first of them. */
interface Stage {
  count: number;
  first: number | null;
}

export type MaskProgress = Record<'notBegun' | 'begun' | 'disputed' | 'complete', Stage>;

function stageOf(db: Database, photoId: number): keyof MaskProgress {
  const heads = layerHeads(db, photoId);
  if (isDisputed(heads)) return 'disputed';
  return IDRID_LAYERS.every((layer) => maskDecision(heads, layer).state === 'final') ? 'complete' : 'begun';
}

/** How far annotation has come, for the home page. Each photo is at one stage. */
export async function maskProgress(db: Database): Promise<MaskProgress> {
  updateListings(db);
  const found = (filter: 'withMasks' | 'withoutMasks'): number[] =>
    findPhotos(db, { filters: [filter], sort: 'risk', search: '' });
  const bare = found('withoutMasks');
  const progress: MaskProgress = {
    notBegun: { count: bare.length, first: bare.at(0) ?? null },
    begun: { count: 0, first: null },
    disputed: { count: 0, first: null },
    complete: { count: 0, first: null },
  };
  for (const [i, id] of found('withMasks').entries()) {
    if (i % 100 === 99) await setImmediate();
    const stage = progress[stageOf(db, id)];
    stage.count++;
    stage.first ??= id;
  }
  return progress;
}
