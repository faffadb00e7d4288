// The files of an import, with each ZIP file's content in its place.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isArchive } from '../../formats/datasets/roles.ts';
import { listFiles, type FoundFile } from '../../formats/folders.ts';
import { keepProblem, Problem } from '../../problem.ts';
import type { JobContext } from '../job.ts';

const PREFIX = 'unpacked-';
/** The folders that this process is using. Any other was left by a crash. */
const inUse = new Set<string>();

const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

async function sameContent(a: FoundFile, b: FoundFile): Promise<boolean> {
  const [first, second] = await Promise.all([a, b].map(({ path }) => readFile(path).catch(() => null)));
  return first !== null && second !== null && first.equals(second);
}

/**
 * Unpacks into the project's cache, which erasing a patient and opening the project both clear,
 * and removes all of it when it is disposed of.
 */
export class Archives {
  /** The folders that hold a whole ZIP file each. */
  readonly roots: string[] = [];
  readonly #context: JobContext;
  readonly #folder: string;
  readonly #tablesOnly: boolean;

  /** With `tablesOnly`, every other file is left empty: a preview needs only its name. */
  constructor(context: JobContext, { tablesOnly = false } = {}) {
    const uploads = join(context.project.folder, 'cache', 'uploads');
    for (const name of existsSync(uploads) ? readdirSync(uploads) : [])
      if (name.startsWith(PREFIX) && !inUse.has(join(uploads, name))) remove(join(uploads, name));
    this.#context = context;
    this.#tablesOnly = tablesOnly;
    this.#folder = join(uploads, PREFIX + randomUUID());
    inUse.add(this.#folder);
    process.on('exit', this.#onExit);
  }

  readonly #onExit = (): void => {
    this.#context.worker.close();
    remove(this.#folder);
  };

  /** A ZIP file's content is named as if it were a folder. The ZIP file stays in the list, with its problem if it has one. */
  async expand(files: readonly FoundFile[]): Promise<FoundFile[]> {
    const byName = new Map(files.map((file) => [file.name, file]));
    const all: FoundFile[] = [];
    for (const file of files) {
      const inside = isArchive(file.path) && !file.problem ? await this.#unpack(file).catch(keepProblem) : [];
      this.#context.signal?.throwIfAborted();
      all.push(inside instanceof Problem ? { ...file, problem: inside.message } : file);
      for (const entry of inside instanceof Problem ? [] : inside) {
        const name = `${file.name.slice(0, -'.zip'.length)}/${entry.name}`;
        // A ZIP file often lies beside the folder that it was unpacked to.
        const twin = byName.get(name);
        if (twin && (await sameContent(twin, entry))) continue;
        all.push({ ...entry, name: twin ? `${file.name}/${entry.name}` : name, archive: file.path });
      }
    }
    return all;
  }

  async #unpack(file: FoundFile): Promise<FoundFile[]> {
    const root = join(this.#folder, String(this.roots.length));
    this.roots.push(root);
    const { folder, failed } = await this.#context.worker.run(
      'unpackArchive',
      file.path,
      root,
      this.#tablesOnly,
    );
    const files = [...(await listFiles([folder])), ...failed];
    if (files.length === 0) throw new Problem('The ZIP file is empty.');
    return files;
  }

  [Symbol.dispose](): void {
    remove(this.#folder);
    inUse.delete(this.#folder);
    process.off('exit', this.#onExit);
  }
}
