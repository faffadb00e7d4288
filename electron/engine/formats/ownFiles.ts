// Outside a project, Redfree removes or replaces a file only if it can prove that it wrote those very bytes there.
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, type Stats } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { MAX_FILE_BYTES } from '../../../shared/limits.ts';
import { writeWhole } from './atomicFiles.ts';
import { codeOf, Problem } from '../problem.ts';

/** In the folder written to: a line for each file, with a hash of its name and content. */
export const WRITTEN_LIST = '.redfree-written';

type Content = Uint8Array | string;

/** Whether Redfree wrote this content at this path. */
export type Proof = (path: string, content: Buffer) => boolean;

/** Files that Redfree did not write are at its output paths. */
export class FilesInTheWay extends Problem {
  readonly paths: readonly string[];

  constructor(folder: string, paths: readonly string[]) {
    // Paths below the top folder are named after photos, and this message may end up in a log.
    const [top, ...below] = relative(folder, paths[0]).split(sep);
    const place = below.length > 0 ? `a file in ${join(folder, top)}` : paths[0];
    super(
      `Redfree will not replace ${place}: it has no record of writing it, or the file has been changed since. ` +
        'Move the file, or write somewhere else.',
    );
    this.paths = paths;
  }
}

function lineFor(folder: string, path: string, content: Content): string {
  const name = relative(folder, path).replaceAll(sep, '/').normalize();
  return createHash('sha256').update(`${name}\0`).update(content).digest('base64url').slice(0, 22);
}

/** What the folder's list proves, as it stands now. */
export function writtenIn(folder: string): Proof {
  const list = join(folder, WRITTEN_LIST);
  const lines = new Set(existsSync(list) ? readFileSync(list, 'utf8').split('\n') : []);
  return (path, content) => lines.has(lineFor(folder, path, content));
}

function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    // No file can lie at such a path.
    if (['ENOTDIR', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Redfree never writes a link, so a link is not its own even if it leads to a file that is. */
export async function isOwn(path: string, proof: Proof): Promise<boolean> {
  const entry = entryAt(path);
  return entry?.isFile() === true && entry.size <= MAX_FILE_BYTES && proof(path, await readFile(path));
}

/** Throws unless each path is free, or holds Redfree's own file. */
export async function refuseOthersFiles(
  folder: string,
  paths: readonly string[],
  proof = writtenIn(folder),
): Promise<void> {
  const others = [];
  for (const path of paths) if (entryAt(path) && !(await isOwn(path, proof))) others.push(path);
  if (others.length > 0) throw new FilesInTheWay(folder, others);
}

/** For a path that `refuseOthersFiles` has passed. */
export async function writeListed(folder: string, path: string, content: Content): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  // Listed first, so that a crash leaves no file without its proof, and on a fresh line in case one cut the last.
  await appendFile(join(folder, WRITTEN_LIST), `\n${lineFor(folder, path, content)}`);
  await writeWhole(path, Buffer.from(content));
}

/** Writes files by their names in a folder, or none of them if one would replace someone else's. */
export async function writeOwnFiles(folder: string, files: Record<string, Content>): Promise<void> {
  const contents = new Map(Object.entries(files).map(([name, content]) => [join(folder, name), content]));
  const listed = writtenIn(folder);
  await refuseOthersFiles(
    folder,
    [...contents.keys()],
    // Nothing is lost by writing the same bytes again.
    (path, found) => listed(path, found) || found.equals(Buffer.from(contents.get(path) ?? '')),
  );
  for (const [path, content] of contents) await writeListed(folder, path, content);
}
