import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { codeOf, Problem } from '../problem.ts';

export interface FoundFile {
  path: string;
  /** Relative to the folder given, with `/`. Unique within one listing. */
  name: string;
  /** Set where the entry could not even be opened. */
  problem?: string;
  /** The path of the ZIP file that it was unpacked from. */
  archive?: string;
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

function whyUnopened(error: unknown, name: string): string {
  if (name.includes('\ufffd')) return 'has letters in its name that this computer cannot read. Rename it';
  if (codeOf(error) === 'ELOOP') return 'is a link that leads back to itself';
  if (codeOf(error) === 'ENOENT') return 'does not exist';
  return `cannot be opened (${codeOf(error) ?? '?'})`;
}

/** Lists files and folders, and all below them, in natural order. A folder is listed once, however many links lead to it. */
export async function listFiles(paths: readonly string[], options: ListOptions = {}): Promise<FoundFile[]> {
  const except = await Promise.all((options.except ?? []).map((path) => realpath(path).catch(() => path)));
  const found = new Map<string, FoundFile>();
  const walked = new Set(except);

  /** `root` is where the path that was given really is. It is null for that path itself. */
  async function visit(path: string, name: string, root: string | null, isLink = false): Promise<void> {
    try {
      const real = await realpath(path);
      if (walked.has(real)) return;
      if (options.allowed?.(real) === false)
        throw new Problem('This is a link to a place outside the chosen folder.');
      const entry = await stat(real);
      if (entry.isFile()) {
        if (!found.has(path)) found.set(path, { path, name });
        return;
      }
      if (!entry.isDirectory()) throw new Problem('This is a pipe or a device, not a file.');
      // The folder itself is listed under its own name, unless it is hidden.
      if (isLink && root && isWithin(real, root) && !relative(root, real).split(sep).some(isLitter)) return;
      walked.add(real);
      const children = (await readdir(path, { withFileTypes: true })).filter(
        (child) => !isLitter(child.name),
      );
      for (const child of children.sort((a, b) => byName(a.name, b.name))) {
        const file = { path: join(path, child.name), name: root ? `${name}/${child.name}` : child.name };
        if (!child.isFile() || child.name.includes('\ufffd') || except.includes(join(real, child.name)))
          await visit(file.path, file.name, root ?? real, child.isSymbolicLink());
        else if (!found.has(file.path)) found.set(file.path, file);
      }
    } catch (error) {
      if (root === null && !(error instanceof Problem))
        throw new Problem(`${path} ${whyUnopened(error, name)}.`);
      const problem =
        error instanceof Problem ? error.message : `This file or folder ${whyUnopened(error, name)}.`;
      found.set(path, { path, name, problem });
    }
  }

  for (const path of paths.map((given) => resolve(given)))
    await visit(path, relative(options.base ?? dirname(path), path).replaceAll(sep, '/'), null);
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
