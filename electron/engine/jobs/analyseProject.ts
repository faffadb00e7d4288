import type { Backend } from '../networks/backend.ts';
import type { ModelSet } from '../networks/cards.ts';
import { messageOf } from '../problem.ts';
import { originalPath } from '../project/photoFiles.ts';
import { getPhoto, type RefusedFile } from '../project/photos.ts';
import { photosAwaiting, saveFailure, savePrediction } from '../project/predictions.ts';
import type { JobContext } from './job.ts';

export interface AnalysisSummary {
  analysed: number;
  failed: RefusedFile[];
}

interface Options {
  models: ModelSet;
  /** The photos that a grader has open, which jump the queue. */
  urgent?: () => number[];
  onBackend?: (backend: Backend) => void;
}

/** Analyses every photo that has no prediction from these models, those imported meanwhile included. */
export async function analyseProject(
  { project: { db, folder }, worker, signal, onProgress, onPhoto }: JobContext,
  { models, urgent, onBackend }: Options,
): Promise<AnalysisSummary> {
  const summary: AnalysisSummary = { analysed: 0, failed: [] };
  const tried = new Set<number>();
  const waiting = (): number[] => photosAwaiting(db, models.version).filter((id) => !tried.has(id));
  if (waiting().length === 0) return summary;
  // Unusable models fail the job here, and not each photo in turn.
  const backend = await worker.run('loadModels', models);
  signal?.throwIfAborted();
  onBackend?.(backend);

  for (let queue = waiting(); queue.length > 0; queue = waiting()) {
    onProgress?.(tried.size, tried.size + queue.length);
    const photo = getPhoto(db, queue.find((id) => urgent?.().includes(id)) ?? queue[0]);
    const analysis = await worker
      .run('analyseFile', originalPath(folder, photo), photo.hash, models)
      .catch(messageOf);
    signal?.throwIfAborted();
    tried.add(photo.id);
    if (typeof analysis === 'string') {
      saveFailure(db, photo.id, analysis);
      summary.failed.push({ name: photo.name, reason: analysis });
    } else {
      savePrediction(db, photo.id, models.version, analysis);
      summary.analysed++;
    }
    onPhoto?.(photo.id);
  }
  onProgress?.(tried.size, tried.size);
  return summary;
}
