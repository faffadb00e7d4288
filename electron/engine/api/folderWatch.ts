import { watch } from 'chokidar';
import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { isLitter, isWithin } from '../formats/folders.ts';
import type { Project } from '../project/project.ts';

/** A file whose size has stood still this long is taken as written. One that is not is refused, and tried when it next grows. */
const QUIET_MS = 2000;

/** Hands over each file that a camera finishes writing, once. Returns the function that stops it. */
export function watchFolder(
  { db, folder: own }: Project,
  folder: string,
  take: (path: string) => void,
  onError: (error: unknown) => void,
): () => void {
  const watcher = watch(folder, {
    ignored: (path) => path !== folder && (isLitter(basename(path)) || isWithin(path, own)),
    awaitWriteFinish: { stabilityThreshold: QUIET_MS },
    alwaysStat: true,
    followSymlinks: false,
    // Cameras often write to a network share, which sends no events.
    backend: 'polling',
    pollingInterval: 1000,
    pollingBinaryInterval: 1000,
  });
  watcher.on('error', onError).on('all', (event, path, stats) => {
    if (event !== 'add' && event !== 'change') return;
    // Remembered, so that reopening the project neither reads everything again nor brings back an erased patient.
    const state = hash('sha256', JSON.stringify([path, stats?.size, stats?.mtimeMs]));
    try {
      db.transaction(() => {
        if (db.prepare('INSERT INTO watched_file VALUES (?) ON CONFLICT DO NOTHING').run(state).changes > 0)
          take(path);
      })();
    } catch (error) {
      onError(error);
    }
  });
  return () => void watcher.close();
}
