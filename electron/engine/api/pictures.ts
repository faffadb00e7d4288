import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { WorkerProcess } from '../jobs/workerProcess.ts';
import { originalPath, readOriginal, viewPath, type View } from '../project/photoFiles.ts';
import { getPhoto } from '../project/photos.ts';
import type { Project } from '../project/project.ts';

/** A view of a photo for the screen. The worker renders it the first time. */
export async function pictureOf(
  { db, folder }: Project,
  worker: WorkerProcess,
  photoId: number,
  view: View,
): Promise<Buffer> {
  const photo = getPhoto(db, photoId);
  const path = viewPath(folder, photo, view);
  // Nobody may grade a picture that is not the one imported.
  if (path === originalPath(folder, photo)) return readOriginal(folder, photo);
  if (!existsSync(path)) await worker.run('renderView', folder, photo, view);
  return readFile(path);
}
