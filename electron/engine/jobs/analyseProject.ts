import { setImmediate } from 'node:timers/promises';
import type { Backend } from '../networks/backend.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { messageOf } from '../problem.ts';
import { observationOf, saveObservation } from '../project/observations.ts';
import { originalPath } from '../project/photoFiles.ts';
import { getPhoto, type RefusedFile } from '../project/photos.ts';
import { photosAwaiting, saveFailure, savePrediction, shownPrediction } from '../project/predictions.ts';
import type { JobContext } from './job.ts';

export interface AnalysisSummary {
  analysed: number;
  failed: RefusedFile[];
}

interface Options {
  models: ModelSet;
  /** All of them, if left out. */
  only?: ReadonlySet<number>;
  /** The photos that a grader has open, which jump the queue. */
  urgent?: () => number[];
  /** Ends the job early: other models have taken over. */
  superseded?: () => boolean;
  onBackend?: (backend: Backend) => void;
}

/** Analyses every photo that has no prediction from these models, those imported meanwhile included. */
export async function analyseProject(
  { project: { db, folder }, worker, signal, onProgress, onPhoto }: JobContext,
  { models, only, urgent, superseded, onBackend }: Options,
): Promise<AnalysisSummary> {
  const summary: AnalysisSummary = { analysed: 0, failed: [] };
  const queue = new Set<number>();
  // Today's photos must not wait behind a re-run of last year's.
  const neverSeen = new Set<number>();
  let [newest, done, loaded] = [0, 0, false];
  function nextPhoto(): number | undefined {
    for (const id of photosAwaiting(db, models.version, newest)) {
      if (only?.has(id) ?? true) queue.add(id);
      if (queue.has(id) && !shownPrediction(db, id)) neverSeen.add(id);
      newest = id;
    }
    return (
      urgent?.().find((id) => queue.has(id)) ?? (neverSeen.size > 0 ? neverSeen : queue).values().next().value
    );
  }

  for (let id = nextPhoto(); id !== undefined && !superseded?.(); id = nextPhoto()) {
    onProgress?.(done, done + queue.size);
    const photo = getPhoto(db, id);
    const known = observationOf(db, id, models.networks);
    if (known) {
      savePrediction(db, id, models, known);
      summary.analysed++;
      // No network ran, so nothing else would let the API answer.
      await setImmediate();
    } else {
      // Unusable models fail the job here, and not each photo in turn.
      if (!loaded) await worker.run('loadModels', models).then(onBackend);
      loaded = true;
      const analysis = await worker
        .run('analyseFile', originalPath(folder, photo), photo.hash, models)
        .catch(messageOf);
      signal?.throwIfAborted();
      if (typeof analysis === 'string') {
        saveFailure(db, id, analysis);
        summary.failed.push({ name: photo.name, reason: analysis });
      } else {
        savePrediction(db, id, models, saveObservation(db, id, models.networks, analysis));
        summary.analysed++;
      }
    }
    signal?.throwIfAborted();
    queue.delete(id);
    neverSeen.delete(id);
    done++;
    onPhoto?.(id);
  }
  if (done > 0) onProgress?.(done, done);
  return summary;
}
