import type { Size } from '../../shared/geometry.ts';
import type { Layer } from '../../shared/layers.ts';
import type { Mask } from '../../shared/masks/mask.ts';
import { proposedMask, type ProbabilityMap } from '../../shared/masks/proposal.ts';
import { PhotoPixels } from '../canvas/photoPixels.ts';
import { api, request } from './client.ts';

export interface ProposedLayer {
  map: ProbabilityMap;
  threshold: number;
  mask: Mask;
}

export type Proposal = Partial<Record<Layer, ProposedLayer>>;

/** The previous photo, this one, the next, and one more rendering. */
const KEPT = 4;
const caches: Map<string, unknown>[] = [];

function remembered<Args extends unknown[], T>(
  load: (...args: Args) => Promise<T>,
): (...args: Args) => Promise<T> {
  const cache = new Map<string, Promise<T>>();
  caches.push(cache);
  return (...args) => {
    const key = JSON.stringify(args);
    const loading = cache.get(key) ?? load(...args);
    cache.delete(key);
    cache.set(key, loading);
    if (cache.size > KEPT) cache.delete([...cache.keys()][0]);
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

export const loadProposal = remembered(async (predictionId: number, photo: Size): Promise<Proposal> => {
  const layers = (await api.project.predictedLayers.query(predictionId)).map(
    async ({ layer, size, square, threshold }) => {
      const response = await request(`predictions/${predictionId}/${layer}`);
      const map = { values: new Uint8Array(await response.arrayBuffer()), size, square };
      return [layer, { map, threshold, mask: proposedMask(map, photo, threshold) }] as const;
    },
  );
  return Object.fromEntries(await Promise.all(layers));
});
