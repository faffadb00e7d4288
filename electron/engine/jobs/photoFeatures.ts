import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '../formats/atomicFiles.ts';
import { withMeasures } from '../networks/features.ts';
import type { ModelSet } from '../networks/modelSet.ts';
import { keepProblem, Problem } from '../problem.ts';
import { withProfile } from '../project/cameraProfiles.ts';
import { observationOf } from '../project/observations.ts';
import type { PhotoRecord } from '../project/photos.ts';
import type { JobContext } from './job.ts';

/**
 * A photo's features with no lesion measured, which are all that the other diseases need. Where analysis has not
 * left them, only the networks that give them are run. Null if the photo shows nothing, or cannot be read.
 */
export async function photoFeatures(
  { project: { db, folder }, worker, signal }: JobContext,
  models: ModelSet,
  photo: PhotoRecord,
): Promise<Float32Array | null> {
  const known = observationOf(db, photo.id, models.networks)?.observation;
  if (known) return 'features' in known ? withMeasures(models.heads.grade.inputs, known.features) : null;
  const cache = join(folder, 'cache', 'features', models.networks);
  const path = join(cache, photo.hash);
  if (existsSync(path)) return new Float32Array(new Uint8Array(await readFile(path)).buffer);
  await worker.run('loadModels', models);
  const features = await worker
    .run('photoFeatures', folder, withProfile(db, photo), models)
    .catch(keepProblem);
  signal?.throwIfAborted();
  if (features === null || features instanceof Problem) return null;
  await mkdir(cache, { recursive: true });
  await writeWhole(path, Buffer.from(features.slice().buffer));
  return features;
}
