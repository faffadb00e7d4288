// Verifies a project, and changes nothing.
import { readdir } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { counted } from '../../../shared/words.ts';
import { messageOf } from '../problem.ts';
import { layersOf } from '../project/layers.ts';
import { damageTo, keptParts, verifyModels } from '../project/modelParts.ts';
import { modelsOf } from '../project/modelVersions.ts';
import { readOriginal } from '../project/photoFiles.ts';
import { allPhotos, type RefusedFile } from '../project/photos.ts';
import { DATABASE, isSound } from '../project/project.ts';
import type { JobContext } from './job.ts';

export interface CheckSummary {
  photos: number;
  problems: RefusedFile[];
}

export async function checkProject({
  project,
  signal,
  onProgress,
}: Omit<JobContext, 'worker'>): Promise<CheckSummary> {
  const { db, folder } = project;
  const problems: RefusedFile[] = [];
  async function check(name: string, advice: string, work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      problems.push({ name, reason: `${messageOf(error)} ${advice}`.trim() });
    }
  }

  await check(DATABASE, '', () => {
    if (!isSound(db)) throw new Error("The project's database is damaged. Open its latest backup.");
  });
  if (problems.length > 0) return { photos: 0, problems };

  for (const name of (await readdir(folder)).filter((each) => /^project.+\.sqlite$/.test(each))) {
    const reason =
      "A sync has kept this second database, which may hold another machine's work. Move it to a copy of the project, as project.sqlite, to see.";
    problems.push({ name, reason });
  }
  await check('The bundled models', 'Install Redfree again.', () => verifyModels(modelsOf(project, null)));
  for (const part of keptParts(db)) {
    await setImmediate();
    signal?.throwIfAborted();
    const damage = damageTo(folder, part);
    if (damage) problems.push(damage);
  }
  const photos = allPhotos(db);
  for (const [done, photo] of photos.entries()) {
    signal?.throwIfAborted();
    onProgress?.(done, photos.length);
    await check(photo.name, '', () => readOriginal(folder, photo));
    await check(photo.name, 'Its masks cannot be read. Open the latest backup.', () => layersOf(db, photo));
  }
  onProgress?.(photos.length, photos.length);
  return { photos: photos.length, problems };
}

export function describeCheck({ photos, problems }: CheckSummary): string {
  return problems.length > 0
    ? `The check found ${counted(problems.length, 'problem')}.`
    : `The project is sound: its records, its models and ${counted(photos, 'photo')} were checked.`;
}
