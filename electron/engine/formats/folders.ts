import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { codeOf, Problem } from '../problem.ts';

export interface FoundFile {
  path: string;
  /** Relative to the folder given, with `/`. Unique within one listing. */
  name: string;
  /** Set where the entry could not even be opened. */
  problem?: string;
}

/** What operating systems leave beside photos, macOS's `._` side files among them. */
const LITTER =
  /^(\..*|~\$.*|thumbs\.db|ehthumbs\.db|desktop\.ini|__macosx|\$recycle\.bin|system volume information)$/i;
const byName = new Intl.Collator('en', { numeric: true }).compare;

export const isLitter = (name: string): boolean => LITTER.test(name);

export function isWithin(path: string, folder: string): boolean {
  const steps = relative(folder, path);
  return steps !== '..' && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

export interface ListOptions {
  /** Redfree's own output, which must not come back in as photos. */
  except?: string[];
  /** Files given one by one are named from this folder, and not by themselves. */
  base?: string;
  /** Given a path with its links resolved. */
  allowed?: (path: string) => boolean;
}

/** Lists files and folders, and all below them, in natural order. */
export async function listFiles(paths: readonly string[], options: ListOptions = {}): Promise<FoundFile[]> {
  const except = await Promise.all((options.except ?? []).map((path) => realpath(path).catch(() => path)));
  const found = new Map<string, FoundFile>();

  async function visit(path: string, name: string, ancestors: string[]): Promise<void> {
    try {
      const real = await realpath(path);
      if (ancestors.includes(real) || except.includes(real)) return;
      if (options.allowed?.(real) === false) {
        found.set(path, { path, name, problem: 'This is a link to a place outside the chosen folder.' });
        return;
      }
      const entry = await stat(real);
      if (entry.isFile() && !found.has(path)) found.set(path, { path, name });
      if (!entry.isDirectory()) return;
      for (const child of (await readdir(path)).filter((n) => !isLitter(n)).sort(byName)) {
        await visit(join(path, child), ancestors.length > 0 ? `${name}/${child}` : child, [
          ...ancestors,
          real,
        ]);
      }
    } catch (error) {
      const cause =
        codeOf(error) === 'ENOENT' ? 'does not exist' : `cannot be opened (${codeOf(error) ?? '?'})`;
      if (ancestors.length === 0) throw new Problem(`${path} ${cause}.`);
      found.set(path, { path, name, problem: `This file or folder ${cause}.` });
    }
  }

  for (const path of paths.map((given) => resolve(given)))
    await visit(path, relative(options.base ?? dirname(path), path).replaceAll(sep, '/'), []);
  return withUniqueNames([...found.values()]);
}

/** Two cards both hold IMG_0001.JPG: such names gain their parent folders until they differ. */
function withUniqueNames(files: FoundFile[]): FoundFile[] {
  for (;;) {
    const clashing = [...Map.groupBy(files, (file) => file.name).values()].filter((same) => same.length > 1);
    if (clashing.length === 0) return files;
    for (const file of clashing.flat()) {
      const parent = file.name.split('/').reduce((path) => dirname(path), file.path);
      file.name = `${basename(parent) || parent.replace(/\W/g, '') || 'root'}/${file.name}`;
    }
  }
}
