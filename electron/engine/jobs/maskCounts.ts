import type { LayerTraits } from '../../../shared/layers.ts';
import type { Mask } from '../../../shared/masks/mask.ts';
import type { ProbabilityMap } from '../../../shared/masks/proposal.ts';
import type { MaskCounts } from '../learning/maskScores.ts';
import type { PhotoRecord } from '../project/photos.ts';
import type { JobContext } from './job.ts';

export type CutMap = ProbabilityMap & { threshold: number };

/** What a photo that was not seen as a retina is scored with: its lesions count as missed. */
const NOTHING: CutMap = {
  values: new Uint8Array(4),
  size: 2,
  square: { left: 0, top: 0, side: 1 },
  threshold: 0.5,
};

export async function countAgainst(
  { worker, signal }: JobContext,
  photo: PhotoRecord,
  { kind }: LayerTraits,
  truth: Mask,
  map: CutMap | null,
): Promise<MaskCounts> {
  const counts = await worker.run('countMask', map ?? NOTHING, truth, photo, kind === 'lesion');
  signal?.throwIfAborted();
  return counts;
}
