// A backup is a whole project, which opens like any other.
import Sqlite from 'better-sqlite3';
import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isWithin } from '../formats/folders.ts';
import { keepProblem, Problem } from '../problem.ts';
import { originalPath, readOriginal } from '../project/photoFiles.ts';
import { allPhotos, type PhotoRecord, type RefusedFile } from '../project/photos.ts';
import { DATABASE } from '../project/project.ts';
import type { JobContext } from './job.ts';

/** Marks a backup that was cut short, which is no project yet. Starting it again goes on from there. */
const UNFINISHED = '.unfinished';

export interface BackupSummary {
  out: string;
  photos: number;
  /** Missing or altered in the project itself. Their grades and masks are in the backup. */
  leftOut: RefusedFile[];
}

function settle(snapshot: string): PhotoRecord[] {
  const copy = new Sqlite(snapshot);
  try {
    // Or opening the backup would start this very job again.
    copy.exec("UPDATE job SET state = 'cancelled' WHERE state = 'open'");
    return allPhotos(copy);
  } finally {
    copy.close();
  }
}

export async function backUpProject(
  { project: { db, folder }, signal, onProgress }: Omit<JobContext, 'worker'>,
  path: string,
): Promise<BackupSummary> {
  const out = resolve(path);
  if (isWithin(out, folder))
    throw new Problem('A backup belongs outside the project, and best on another disk.');
  const aside = join(out, UNFINISHED);
  if (existsSync(out) && !existsSync(aside) && (await readdir(out)).length > 0)
    throw new Problem(`${out} already holds files. Choose an empty folder.`);
  await mkdir(aside, { recursive: true, mode: 0o700 });
  for (const name of await readdir(aside)) await rm(join(aside, name));
  await db.backup(join(aside, DATABASE));
  const photos = settle(join(aside, DATABASE));

  const leftOut: RefusedFile[] = [];
  for (const [done, photo] of photos.entries()) {
    signal?.throwIfAborted();
    onProgress?.(done, photos.length);
    const copy = originalPath(out, photo);
    if (existsSync(copy)) continue;
    const bytes = await readOriginal(folder, photo).catch(keepProblem);
    if (bytes instanceof Problem) leftOut.push({ name: photo.name, reason: bytes.message });
    else {
      await mkdir(dirname(copy), { recursive: true, mode: 0o700 });
      await writeFileAtomic(copy, bytes);
    }
  }
  if (existsSync(join(folder, 'models')))
    await cp(join(folder, 'models'), join(out, 'models'), { recursive: true });
  await rename(join(aside, DATABASE), join(out, DATABASE));
  await rm(aside, { recursive: true });
  onProgress?.(photos.length, photos.length);
  return { out, photos: photos.length - leftOut.length, leftOut };
}

export function describeBackup({ out, photos, leftOut }: BackupSummary): string {
  const missing = leftOut.length > 0 ? ` Photos that the project itself has lost: ${leftOut.length}.` : '';
  return `The project and its photos (${photos}) are backed up in ${out}.${missing}`;
}
