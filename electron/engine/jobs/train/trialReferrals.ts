// Tries a child with new masks on some of the project's photos, to see whom it would refer.
import { ascending } from 'd3-array';
import type { Database } from 'better-sqlite3';
import { setImmediate } from 'node:timers/promises';
import { isReferable } from '../../../../shared/grading.ts';
import type { Referral, ReferralChange } from '../../../../shared/training.ts';
import { judge } from '../../analysis/judge.ts';
import type { Observation } from '../../analysis/observe.ts';
import { referralOf } from '../../learning/referralComparison.ts';
import type { ModelSet } from '../../networks/modelSet.ts';
import { keepProblem, Problem } from '../../problem.ts';
import { withProfile } from '../../project/cameraProfiles.ts';
import { observationOf } from '../../project/observations.ts';
import { allPhotos, type PhotoRecord } from '../../project/photos.ts';
import { decidedGrade } from '../../screening/photoLabel.ts';
import type { JobContext } from '../job.ts';

/** The most photos tried for each kind of referral, since each costs a full analysis. */
const MOST_TRIED = 30;

function labelOf(db: Database, photoId: number): Referral | null {
  const { inForce } = decidedGrade(db, photoId);
  if (!inForce) return null;
  const { verdict, edemaRisk } = inForce;
  if (verdict === 'ungradable') return verdict;
  return isReferable({ grade: verdict, edemaRisk }) ? 'referable' : 'notReferred';
}

/** Whether the photo would be gradable given good vessel masks. New masks cannot make any other photo gradable. */
function hangsOnVessels(seen: Observation, { heads }: ModelSet): boolean {
  if ('noRetina' in seen) return false;
  const view = { ...seen.view, partial: false, vesselShare: 1, sharpness: 1 };
  return judge({ ...seen, view }, heads).status === 'graded';
}

/** Samples the photos that are analysed or graded, preferring those on which a change would matter most. */
async function someOfEachKind(db: Database, parent: ModelSet): Promise<PhotoRecord[]> {
  const candidates = [];
  for (const [i, photo] of allPhotos(db).entries()) {
    // A large project takes many seconds, in which the API must go on answering.
    if (i % 50 === 49) await setImmediate();
    const seen = observationOf(db, photo.id, parent.networks)?.observation;
    const label = labelOf(db, photo.id);
    if (seen && 'noRetina' in seen) continue;
    const kind = seen ? referralOf(judge(seen, parent.heads)) : label;
    if (!kind) continue;
    const staysUngradable = kind === 'ungradable' && seen !== undefined && !hangsOnVessels(seen, parent);
    const confirmed = label !== null && (label === 'notReferred') === (kind === 'notReferred');
    candidates.push({ photo, kind, staysUngradable, confirmed });
  }
  candidates.sort(
    (a, b) =>
      Number(a.staysUngradable) - Number(b.staysUngradable) ||
      Number(b.confirmed) - Number(a.confirmed) ||
      ascending(a.photo.hash, b.photo.hash),
  );
  return [...Map.groupBy(candidates, ({ kind }) => kind).values()].flatMap((ofKind) =>
    ofKind.slice(0, MOST_TRIED).map(({ photo }) => photo),
  );
}

/** `known` lists photos that the parent and the child have both just analysed. */
export async function trialReferrals(
  { project: { db, folder }, worker, signal, onProgress }: JobContext,
  parent: ModelSet,
  child: ModelSet,
  known: readonly Omit<ReferralChange, 'label'>[],
): Promise<ReferralChange[]> {
  async function referralBy(models: ModelSet, photo: PhotoRecord): Promise<Referral | null> {
    const result =
      observationOf(db, photo.id, models.networks) ??
      (await worker.run('analyseStored', folder, withProfile(db, photo), models).catch(keepProblem));
    signal?.throwIfAborted();
    return result instanceof Problem ? null : referralOf(judge(result.observation, models.heads));
  }
  const sampled = await someOfEachKind(db, parent);
  const photos = sampled.filter(({ id }) => !known.some(({ photoId }) => photoId === id));
  // One set of models at a time, since the worker keeps only one loaded.
  const before: (Referral | null)[] = [];
  for (const photo of photos) {
    onProgress?.(before.length, 2 * photos.length);
    before.push(await referralBy(parent, photo));
  }
  const tried = [...known];
  for (const [i, photo] of photos.entries()) {
    onProgress?.(photos.length + i, 2 * photos.length);
    const old = before[i];
    const after = await referralBy(child, photo);
    if (old && after) tried.push({ photoId: photo.id, before: old, after });
  }
  return tried.map((each) => ({ ...each, label: labelOf(db, each.photoId) }));
}
