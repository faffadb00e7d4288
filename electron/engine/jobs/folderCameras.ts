// The camera profiles for `analyze`. They come from the whole listing, so that every shard learns the same ones.
import { ascending } from 'd3-array';
import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { profileSchema } from '../formats/analysisSchemas.ts';
import { writeWhole } from '../formats/atomicFiles.ts';
import type { FoundFile } from '../formats/folders.ts';
import { RECEIPTS } from '../formats/receipts.ts';
import { eyeOfFile, statedIn } from '../formats/results.ts';
import type { CameraProfile } from '../imaging/dust.ts';
import { keepProblem, Problem } from '../problem.ts';
import { cameraOf, CameraSample, canBeGraded, FEWEST_EYES, MOST_OPENED } from './cameraSample.ts';
import type { WorkerProcess } from './workerProcess.ts';

export type Cameras = Partial<Record<string, CameraProfile>>;

const keptSchema = z.object({ from: z.string(), cameras: z.record(z.string(), profileSchema) });

async function learn(files: readonly FoundFile[], worker: WorkerProcess): Promise<Cameras> {
  const samples = new Map<string, CameraSample>();
  for (const { name, path } of files) {
    const seen = await worker.run('shadingOfFile', path).catch(keepProblem);
    if (seen instanceof Problem || !canBeGraded(seen)) continue;
    const sample = samples.get(cameraOf(seen)) ?? new CameraSample();
    samples.set(cameraOf(seen), sample);
    sample.offer(seen.shading, eyeOfFile({ file: name, ...statedIn(seen.capture) }));
    if (samples.values().every(({ isFull }) => isFull)) break;
  }
  const cameras: Cameras = {};
  for (const [camera, sample] of samples) cameras[camera] = (await sample.profile(worker)) ?? undefined;
  return cameras;
}

/** Profiles are cached beside the receipts, and learnt again only when the sample of files changes. */
export async function camerasAmong(
  listed: readonly FoundFile[],
  out: string,
  worker: WorkerProcess,
): Promise<Cameras> {
  const drawn = listed
    .filter(({ problem }) => !problem)
    .map((file) => ({ ...file, lot: hash('sha256', file.name.normalize()) }))
    .sort((a, b) => ascending(a.lot, b.lot))
    .slice(0, MOST_OPENED);
  if (drawn.length < FEWEST_EYES) return {};
  const path = join(out, RECEIPTS, 'cameras.json');
  const from = hash(
    'sha256',
    drawn.map(({ lot, path }) => lot + String(statSync(path, { throwIfNoEntry: false })?.size)).join(),
  );
  const kept = await readFile(path, 'utf8')
    .then((text) => keptSchema.parse(JSON.parse(text)))
    .catch(() => null);
  if (kept?.from === from) return kept.cameras;
  const cameras = await learn(drawn, worker);
  await writeWhole(path, JSON.stringify({ from, cameras }));
  return cameras;
}
