// A backup is a whole project, which opens like any other.
import Sqlite from 'better-sqlite3';
import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { counted } from '../../../shared/words.ts';
import { rename, writeWhole } from '../formats/atomicFiles.ts';
import { copyPart } from '../networks/parts.ts';
import { keepProblem, Problem } from '../problem.ts';
import { damageTo, keptParts, partFolder, type KeptPart } from '../project/modelParts.ts';
import { refuseInsideProject } from '../project/outsideProjects.ts';
import { originalPath, readOriginal } from '../project/photoFiles.ts';
import { allPhotos, type PhotoRecord, type RefusedFile } from '../project/photos.ts';
import { DATABASE } from '../project/project.ts';
import type { JobContext } from './job.ts';
import { finishBackup, isUnfinishedBackup, removeCopies, UNFINISHED } from './unfinishedBackup.ts';

/** How many database pages are copied between checks for cancellation. */
const PAGES_AT_A_TIME = 1000;

export interface BackupSummary {
  out: string;
  photos: number;
  /** Photos and models that are missing or damaged in the project itself. All grades and masks are in the backup. */
  leftOut: RefusedFile[];
}

function settle(snapshot: string): { photos: PhotoRecord[]; parts: KeptPart[] } {
  const copy = new Sqlite(snapshot);
  try {
    // Otherwise, opening the backup would resume this backup job.
    copy.exec("UPDATE job SET state = 'cancelled' WHERE state = 'open'");
    return { photos: allPhotos(copy), parts: keptParts(copy) };
  } finally {
    copy.close();
  }
}

/** Goes on from an unfinished backup in the folder. If it throws, the caller removes that, or keeps it to resume. */
export async function backUpProject(
  { project: { db, folder }, signal, onProgress }: Omit<JobContext, 'worker'>,
  path: string,
): Promise<BackupSummary> {
  const out = resolve(path);
  refuseInsideProject(out);
  if (existsSync(out) && !isUnfinishedBackup(out) && (await readdir(out)).length > 0)
    throw new Problem(`${out} already holds files. Choose an empty folder.`);
  const snapshot = join(out, UNFINISHED, DATABASE);
  await mkdir(dirname(snapshot), { recursive: true, mode: 0o700 });
  // A patient may have been erased since an earlier attempt.
  await removeCopies(out, new Set(allPhotos(db).map((photo) => originalPath(out, photo))));
  await db.backup(snapshot, { progress: () => (signal?.throwIfAborted(), PAGES_AT_A_TIME) });
  const { photos, parts } = settle(snapshot);

  const leftOut: RefusedFile[] = [];
  for (const part of parts) {
    signal?.throwIfAborted();
    const damage = damageTo(folder, part);
    if (damage) leftOut.push(damage);
    else copyPart(partFolder(folder, part.name), partFolder(out, part.name));
    await setImmediate();
  }
  let lost = 0;
  for (const [done, photo] of photos.entries()) {
    signal?.throwIfAborted();
    onProgress?.(done, photos.length);
    const copy = originalPath(out, photo);
    if (existsSync(copy)) continue;
    const bytes = await readOriginal(folder, photo).catch(keepProblem);
    if (bytes instanceof Problem) {
      leftOut.push({ name: photo.name, reason: bytes.message });
      lost++;
    } else {
      await mkdir(dirname(copy), { recursive: true, mode: 0o700 });
      await writeWhole(copy, bytes);
    }
  }
  signal?.throwIfAborted();
  await rename(snapshot, join(out, DATABASE));
  await finishBackup(out);
  onProgress?.(photos.length, photos.length);
  return { out, photos: photos.length - lost, leftOut };
}

export function describeBackup({ photos, leftOut }: BackupSummary): string {
  const missing =
    leftOut.length > 0
      ? ` It lacks ${counted(leftOut.length, 'photo or model', 'photos or models')}, because the project's own copy is missing or damaged.`
      : '';
  return `Backed up the project, with ${counted(photos, 'photo')}.${missing}`;
}
