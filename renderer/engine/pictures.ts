import type { Point, Size } from '../../shared/geometry.ts';
import type { Layer } from '../../shared/layers.ts';
import type { Mask } from '../../shared/masks/mask.ts';
import { proposedMask, type ProbabilityMap } from '../../shared/masks/proposal.ts';
import { PhotoPixels } from '../canvas/photoPixels.ts';
import { api, request, type Answers, type Entry } from './client.ts';
import { decoded, fromRunLengths } from '../../shared/masks/coding.ts';
import { COVERAGE_GRID } from '../../shared/annotation/coverage.ts';
import type { LayerState } from '../../shared/annotation/sheet.ts';
import { LRUCache } from 'lru-cache';

export interface ProposedLayer {
  map: ProbabilityMap;
  threshold: number;
  mask: Mask;
}

export type Proposal = Partial<Record<Layer, ProposedLayer>>;

/** This visit's four fields and the next one's, with some to spare. */
const KEPT = 10;
const caches: { clear: () => void }[] = [];

function remembered<Args extends unknown[], T>(
  load: (...args: Args) => Promise<T>,
): (...args: Args) => Promise<T> {
  const cache = new LRUCache<string, Promise<T>>({ max: KEPT });
  caches.push(cache);
  return (...args) => {
    const key = JSON.stringify(args);
    const loading = cache.get(key) ?? load(...args);
    cache.set(key, loading);
    loading.catch(() => cache.delete(key));
    return loading;
  };
}

/** Ids start again in every project. */
export function forgetPictures(): void {
  for (const cache of caches) cache.clear();
}

export const loadPhoto = remembered(async (photoId: number, view: string) => {
  const response = await request(`photos/${photoId}/${view}`);
  return new PhotoPixels(await createImageBitmap(await response.blob()));
});

const loadProposal = remembered(async (predictionId: number, photo: Size): Promise<Proposal> => {
  const layers = (await api.project.predictedLayers.query(predictionId)).map(
    async ({ layer, size, square, threshold }) => {
      const response = await request(`predictions/${predictionId}/${layer}`);
      const map = { values: new Uint8Array(await response.arrayBuffer()), size, square };
      return [layer, { map, threshold, mask: proposedMask(map, photo, threshold) }] as const;
    },
  );
  return Object.fromEntries(await Promise.all(layers));
});

export async function proposalOf({
  prediction,
  width,
  height,
  blind,
}: Pick<Entry, 'prediction' | 'width' | 'height'> & Partial<Pick<Entry, 'blind'>>): Promise<Proposal> {
  return prediction && !blind?.model ? loadProposal(prediction.id, { width, height }) : {};
}

export type StoredLayer = Omit<Answers['annotation']['layers']['layers'][number], keyof LayerState> &
  LayerState;

export interface PhotoLayers {
  layers: StoredLayer[];
  ownFovea: Point | null;
  othersFovea: Point | null;
  /** The cells of the coverage map. */
  seen: Mask;
}

/** Everyone's layers. Never remembered, since people change them. */
export async function loadLayers(entry: Entry, author: string): Promise<PhotoLayers> {
  const stored = await api.annotation.layers.query({ photoId: entry.id, author });
  return {
    ...stored,
    layers: stored.layers.map((layer) => decoded(layer, entry)),
    seen: fromRunLengths(stored.seen, COVERAGE_GRID),
  };
}
