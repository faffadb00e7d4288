import { setImmediate } from 'node:timers/promises';
import type { ModelSet } from '../networks/modelSet.ts';
import { withProfile } from '../project/cameraProfiles.ts';
import { observationOf, saveObservation, type PackedAnalysis } from '../project/observations.ts';
import { getPhoto, type PhotoRecord, type RefusedFile } from '../project/photos.ts';
import { photosAwaiting, saveFailure, savePrediction } from '../project/predictions.ts';
import { updateListings } from '../screening/listings.ts';
import { Analysts, onFreeWorkers } from './analysts.ts';
import type { JobContext } from './job.ts';
import { examineCamera } from './projectCameras.ts';

export interface AnalysisSummary {
  analysed: number;
  failed: RefusedFile[];
}

interface Options {
  models: ModelSet;
  /** All photos, if omitted. */
  only?: ReadonlySet<number>;
  /** The photos that a grader has open, which jump the queue. */
  urgent?: () => number[];
  /** Ends the job early: other models have taken over. */
  superseded?: () => boolean;
  /** Workers that outlive the job. If omitted, the job starts its own. */
  analysts?: Analysts;
}

/** Analyses every photo that has no prediction from these models, those imported meanwhile included. */
export async function analyseProject(
  { project, signal, onProgress, onPhoto }: Omit<JobContext, 'worker'>,
  { models, only, urgent, superseded, ...options }: Options,
): Promise<AnalysisSummary> {
  const { db, folder } = project;
  using own = new Analysts();
  const analysts = options.analysts ?? own;
  const summary: AnalysisSummary = { analysed: 0, failed: [] };
  // Today's photos must not wait behind a re-run of last year's.
  const neverSeen = new Set<number>();
  const seenBefore = new Set<number>();
  let newest = 0;
  let done = 0;
  let total = 0;
  function nextPhoto(): number | undefined {
    if (superseded?.()) return undefined;
    for (const { id, seen } of photosAwaiting(db, models.version, newest)) {
      newest = id;
      if (only?.has(id) === false) continue;
      (seen ? seenBefore : neverSeen).add(id);
      total++;
    }
    const waiting = [
      ...(urgent?.() ?? []),
      ...[neverSeen, seenBefore].flatMap((ids) => [...ids.values().take(1)]),
    ];
    const id = waiting.find((each) => neverSeen.delete(each) || seenBefore.delete(each));
    if (id !== undefined) onProgress?.(done, total);
    return id;
  }

  // One at a time, so that the second slot waits for the profile that the first is learning.
  let examined = Promise.resolve();
  async function analyse(photo: PhotoRecord, slot: number): Promise<PackedAnalysis | string> {
    const worker = await analysts.worker(slot);
    await (examined = examined.then(() => examineCamera({ project, worker, signal }, photo)));
    const profiled = withProfile(db, photo);
    return analysts.analyse(slot, models, (ready) => ready.run('analyseToKeep', folder, profiled, models));
  }

  await onFreeWorkers(nextPhoto, async (id, slot) => {
    const photo = getPhoto(db, id);
    const result = observationOf(db, id, models.networks) ?? (await analyse(photo, slot));
    // Yields to the API, which would otherwise be blocked while photos need no network run.
    await setImmediate();
    signal?.throwIfAborted();
    db.transaction(() => {
      if (typeof result === 'string') saveFailure(db, id, result);
      else
        savePrediction(
          db,
          id,
          models,
          'id' in result ? result : saveObservation(db, id, models.networks, result),
        );
      updateListings(db);
    })();
    if (typeof result === 'string') summary.failed.push({ name: photo.name, reason: result });
    else summary.analysed++;
    done++;
    onPhoto?.(id);
  });
  if (done > 0) onProgress?.(done, done);
  return summary;
}
