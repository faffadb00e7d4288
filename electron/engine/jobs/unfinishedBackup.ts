// A backup that is cut short is no project yet. It can be taken up again, or removed.
import { existsSync } from 'node:fs';
import { glob, readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { TASKS } from '../../../shared/models.ts';
import { PART_FILES } from '../networks/parts.ts';
import { messageOf, Problem } from '../problem.ts';
import { DATABASE, isProject } from '../project/project.ts';

/** The folder that marks such a backup, and holds its database until all else is copied. */
export const UNFINISHED = '.unfinished';

const hex = (digits: number): string => '[0-9a-f]'.repeat(digits);
const PHOTO_FOLDERS = `photos/${hex(2)}`;
const PART_FOLDERS = `models/{${TASKS.join()}}-${hex(12)}`;
/** Patterns for all that a backup writes. The trailing wildcards also match half-written files. */
const OWN_FILES = [
  `${UNFINISHED}/${DATABASE}*`,
  `${PHOTO_FOLDERS}/${hex(64)}.*`,
  `${PART_FOLDERS}/{${PART_FILES.join()}}*`,
];

const find = async (out: string, patterns: string | string[]): Promise<string[]> =>
  (await Array.fromAsync(glob(patterns, { cwd: out }))).map((name) => join(out, name));

export const isUnfinishedBackup = (out: string): boolean =>
  existsSync(join(out, UNFINISHED)) && !isProject(out);

export async function removeIfEmpty(folder: string): Promise<void> {
  if (existsSync(folder) && (await readdir(folder)).length === 0) await rmdir(folder);
}

/** Removes what a backup has written, but for the files in `keep`. Anyone else's files stay. */
export async function removeCopies(out: string, keep: ReadonlySet<string> = new Set()): Promise<void> {
  for (const path of await find(out, OWN_FILES)) if (!keep.has(path)) await rm(path, { force: true });
  for (const pattern of [PHOTO_FOLDERS, PART_FOLDERS, 'photos', 'models'])
    for (const folder of await find(out, pattern)) await removeIfEmpty(folder);
}

/** Does nothing to a folder that is not an unfinished backup. */
export async function removeUnfinishedBackup(out: string): Promise<void> {
  if (!isUnfinishedBackup(out)) return;
  try {
    await removeCopies(out);
    await removeIfEmpty(join(out, UNFINISHED));
  } catch (error) {
    throw new Problem(
      `The unfinished backup in ${out} holds patient data, and could not be removed. Please delete it. ${messageOf(error)}`,
    );
  }
}

/** Removes the unfinished marker from a backup whose database is in place. Returns whether the backup is complete. */
export async function finishBackup(out: string): Promise<boolean> {
  if (!isProject(out)) return false;
  for (const path of await find(out, OWN_FILES[0])) await rm(path);
  await removeIfEmpty(join(out, UNFINISHED));
  return true;
}
