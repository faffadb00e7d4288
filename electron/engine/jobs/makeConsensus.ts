import { setImmediate } from 'node:timers/promises';
import { counted } from '../../../shared/words.ts';
import { voteOnPhoto, type ConsensusRequest } from '../annotation/consensus.ts';
import { allPhotos } from '../project/photos.ts';
import type { JobContext } from './job.ts';

export interface ConsensusSummary {
  /** Each photo that was voted on. `small` are the lesions that only some marked, and that the vote decided. */
  photos: { file: string; disputes: number; small: number }[];
  /** Counts of layers. */
  approved: number;
  toSettle: number;
  waiting: number;
  byHand: number;
}

export async function makeConsensus(
  { project: { db }, signal, onProgress, onPhoto }: Omit<JobContext, 'worker'>,
  request: ConsensusRequest,
): Promise<ConsensusSummary> {
  const summary: ConsensusSummary = { photos: [], approved: 0, toSettle: 0, waiting: 0, byHand: 0 };
  const photos = allPhotos(db);
  for (const [done, photo] of photos.entries()) {
    onProgress?.(done, photos.length);
    await setImmediate();
    signal?.throwIfAborted();
    const row = { file: photo.name, disputes: 0, small: 0 };
    const results = voteOnPhoto(db, photo, request);
    for (const result of results) {
      summary['left' in result ? result.left : result.approved ? 'approved' : 'toSettle']++;
      if ('left' in result) continue;
      row.disputes += result.disputes;
      row.small += result.small;
    }
    if (results.every((result) => 'left' in result)) continue;
    summary.photos.push(row);
    onPhoto?.(photo.id);
  }
  onProgress?.(photos.length, photos.length);
  return summary;
}

export function describeConsensus(
  { photos, approved, toSettle, waiting, byHand }: ConsensusSummary,
  { approve }: ConsensusRequest,
): string {
  const sum = (what: 'disputes' | 'small'): number => photos.reduce((all, photo) => all + photo[what], 0);
  const disputes = counted(sum('disputes'), 'dispute');
  return [
    photos.length > 0
      ? `Voted on ${counted(photos.length, 'photo')}, and approved ${counted(approved, 'layer')}.`
      : 'There was nothing to vote on.',
    toSettle > 0 && `${counted(toSettle, 'layer waits', 'layers wait')} for a person, with ${disputes}.`,
    approve === 'all' && sum('disputes') > 0 && `The vote also decided ${disputes}.`,
    sum('small') > 0 && `It decided on ${counted(sum('small'), 'small lesion')} that only some had marked.`,
    waiting > 0 &&
      `${counted(waiting, 'layer was', 'layers were')} left, because an annotator has not finished.`,
    byHand > 0 &&
      `${counted(byHand, 'layer was', 'layers were')} left, because a person has worked on the consensus.`,
  ]
    .filter(Boolean)
    .join(' ');
}
