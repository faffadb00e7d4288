import { watch, type FSWatcher } from 'chokidar';
import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { basename } from 'node:path';
import { isLitter, isWithin } from '../formats/folders.ts';
import { importFiles } from '../jobs/import/importFiles.ts';
import type { JobContext } from '../jobs/job.ts';
import { keepProblem, messageOf, Problem } from '../problem.ts';
import type { Project } from '../project/project.ts';
import { noteImported, wasImported } from '../project/watchedFiles.ts';
import { counted } from '../../../shared/words.ts';
import { noticeTo, type Emit } from './events.ts';
import type { RequestOf } from './jobKinds.ts';

/** A file counts as written once its size is unchanged for this long. An incomplete one is refused, and retried if it grows. */
const QUIET_MS = 2000;

/** One import job handles all waiting files of the watched folder, so its request lists no paths. */
export const isOfWatchedFolder = ({ paths }: RequestOf<'import'>): boolean => paths.length === 0;

interface WatchedFile {
  folder: string;
  /** A key made from the file's path, size and time. */
  state: string;
  /** True if its import was cancelled or failed. The file then waits for the user, or for the project to be reopened. */
  heldBack: boolean;
}

/** Imports each file that a camera finishes writing, once. */
export class FolderWatch {
  readonly #project: Project;
  readonly #emit: Emit;
  readonly #startImport: () => void;
  /** The files that are not imported yet, by path. */
  readonly #files = new Map<string, WatchedFile>();
  #watcher: FSWatcher | undefined;

  constructor(project: Project, emit: Emit, start: (request: RequestOf<'import'>) => void) {
    this.#project = project;
    this.#emit = emit;
    this.#startImport = () => start({ kind: 'import', paths: [] });
  }

  get heldBack(): number {
    return [...this.#files.values()].filter((file) => file.heldBack).length;
  }

  /** Null stops watching. */
  follow(folder: string | null): void {
    void this.#watcher?.close();
    this.#watcher = undefined;
    this.#files.clear();
    if (folder === null) return;
    const report = (error: unknown): void => {
      const text = `The watched folder cannot be read: ${messageOf(error)}`;
      this.#emit(noticeTo('screen', { tone: 'problem', text }));
    };
    this.#watcher = watch(folder, {
      ignored: (path) =>
        path !== folder && (isLitter(basename(path)) || isWithin(path, this.#project.folder)),
      awaitWriteFinish: { stabilityThreshold: QUIET_MS },
      alwaysStat: true,
      followSymlinks: false,
      // Cameras often write to a network share, which sends no events.
      backend: 'polling',
      pollingInterval: 1000,
      pollingBinaryInterval: 1000,
    });
    this.#watcher.on('error', report).on('all', (event, path, stats) => {
      try {
        if (event === 'add' || event === 'change') this.#arrive(folder, path, stats);
        else if (event === 'unlink') this.#files.delete(path);
      } catch (error) {
        this.holdBack();
        report(error);
      }
    });
  }

  holdBack(): void {
    for (const file of this.#files.values()) file.heldBack = true;
  }

  importHeldBack(): void {
    if (this.heldBack === 0) return;
    for (const file of this.#files.values()) file.heldBack = false;
    this.#startImport();
  }

  /** The work of the job, which takes in the files that arrive meanwhile. Returns what to tell the user. */
  async importWaiting(job: JobContext, allowed: (path: string) => boolean): Promise<string | undefined> {
    const counts = { read: 0, added: 0, refused: 0 };
    let unreachable: Problem | undefined;
    for (let next = this.#waiting(); next.length > 0; next = this.#waiting()) {
      const [[path, file]] = next;
      job.signal?.throwIfAborted();
      job.onProgress?.(counts.read, counts.read + next.length);
      const options = { allowed, base: file.folder };
      const summary = await importFiles({ ...job, onProgress: undefined }, [path], options).catch(
        keepProblem,
      );
      if (summary instanceof Problem) {
        file.heldBack = true;
        unreachable = summary;
        continue;
      }
      noteImported(job.project.db, file.state);
      // If it has grown meanwhile, it is read again.
      if (this.#files.get(path) === file) this.#files.delete(path);
      counts.read++;
      counts.added += summary.added;
      counts.refused += summary.refused.length;
    }
    if (unreachable) throw unreachable;
    if (counts.read === 0) return undefined;
    const refused = counts.refused > 0 ? ` ${counted(counts.refused, 'file')} could not be used.` : '';
    return `Imported ${counted(counts.added, 'new photo')} from the watched folder.${refused}`;
  }

  #waiting(): [string, WatchedFile][] {
    return [...this.#files].filter(([, file]) => !file.heldBack);
  }

  #arrive(folder: string, path: string, stats?: Stats): void {
    const state = hash('sha256', JSON.stringify([path, stats?.size, stats?.mtimeMs]));
    if (wasImported(this.#project.db, state)) return;
    this.#files.set(path, { folder, state, heldBack: false });
    this.#startImport();
  }
}
