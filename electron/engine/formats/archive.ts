// Unpacks a ZIP file of photos, within limits.
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm, stat, statfs } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { MAX_FILE_BYTES, TOO_LARGE } from '../../../shared/limits.ts';
import { rename } from './atomicFiles.ts';
import { codeOf, keepProblem, Problem } from '../problem.ts';
import { isArchive, isTable } from './datasets/roles.ts';
import { isLitter, isWithin, type FoundFile } from './folders.ts';
import { withZip, type ZipEntry } from './zip.ts';

/** Photos hardly shrink in a ZIP file. Masks and tables do, but are small. */
const mostUnpacked = (packed: number): number => 1e9 + 20 * packed;
const MOST_FILES = 100_000;
/** A ZIP file may hold ZIP files, as one for each patient, but those may not. */
const DEEPEST = 2;
const NAME_FAULTS = ['EEXIST', 'ENAMETOOLONG', 'ENOTDIR', 'EISDIR', 'EINVAL', 'EILSEQ'];

interface Unpacking {
  root: string;
  tablesOnly: boolean;
  /** What is left of the limits, which the ZIP files inside share. */
  bytes: number;
  files: number;
  failed: { path: string; problem: string }[];
}

async function write(entry: ZipEntry, path: string, { tablesOnly }: Unpacking): Promise<void> {
  if (entry.isLink) throw new Problem('This is a link, not a file.');
  if (entry.size > MAX_FILE_BYTES && !isArchive(path)) throw new Problem(TOO_LARGE);
  try {
    await mkdir(entry.name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (entry.name.endsWith('/')) return;
    const wanted = !tablesOnly || isTable(path) || isArchive(path);
    await pipeline(wanted ? entry.read() : [], createWriteStream(path, { flags: 'wx' }));
  } catch (error) {
    if (NAME_FAULTS.includes(codeOf(error) ?? ''))
      throw new Problem('Its name is in the ZIP file twice, or is not allowed on this computer.');
    await rm(path, { force: true });
    throw error;
  }
}

async function unpack(path: string, folder: string, depth: number, unpacking: Unpacking): Promise<void> {
  if (depth > DEEPEST) throw new Problem('This ZIP file lies inside two others. Unpack it first.');
  await withZip(path, async (all) => {
    const entries = all.filter(({ name }) => !name.startsWith('__MACOSX/'));
    if (entries.some(({ locked }) => locked))
      throw new Problem('The ZIP file has a password. Unpack it first.');
    const size = entries.reduce((sum, entry) => sum + entry.size, 0);
    if (size > unpacking.bytes || entries.length > unpacking.files)
      throw new Problem(
        'The ZIP file would unpack to more than 100,000 files, or to far more than photos do. Unpack it first.',
      );
    const { bavail, bsize } = await statfs(unpacking.root);
    // The project keeps a copy of each photo besides.
    if (2 * size > bavail * bsize)
      throw new Problem("The project's disk has no room to unpack this ZIP file.");
    unpacking.bytes -= size;
    unpacking.files -= entries.length;

    // Most ZIP files hold one folder of their own name.
    const top = `${basename(folder)}/`;
    const base = entries.every(({ name }) => name.startsWith(top)) ? dirname(folder) : folder;
    await mkdir(folder, { recursive: true });
    for (const entry of entries) {
      const target = join(base, entry.name);
      try {
        if (!isWithin(target, folder)) throw new Problem('Its name leads out of its folder.');
        await write(entry, target, unpacking);
        if (!isArchive(entry.name) || isLitter(basename(target))) continue;
        const aside = join(unpacking.root, `.${randomUUID()}`);
        await rename(target, aside);
        await unpack(aside, target.slice(0, -'.zip'.length), depth + 1, unpacking).finally(() => rm(aside));
      } catch (error) {
        unpacking.failed.push({ path: target, problem: keepProblem(error).message });
      }
    }
  });
}

/** Makes a folder of the ZIP file's name under `root`. `failed` lists what could not be unpacked, named from that folder. */
export async function unpackArchive(
  path: string,
  root: string,
  tablesOnly: boolean,
): Promise<{ folder: string; failed: FoundFile[] }> {
  const folder = join(root, basename(path).slice(0, -'.zip'.length).replace(/^\.*$/, 'zip'));
  const unpacking: Unpacking = {
    root,
    tablesOnly,
    bytes: mostUnpacked((await stat(path)).size),
    files: MOST_FILES,
    failed: [],
  };
  await mkdir(root, { recursive: true });
  await unpack(path, folder, 1, unpacking);
  return {
    folder,
    failed: unpacking.failed.map((file) => ({
      ...file,
      name: relative(folder, file.path).replaceAll(sep, '/'),
    })),
  };
}
