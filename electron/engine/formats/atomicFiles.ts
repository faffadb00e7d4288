// Files that appear whole or not at all.
import { randomInt } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import stubborn from 'stubborn-fs';

// Windows refuses to rename a file while its virus scanner or its indexer has it open, as they do with each new one.
export const rename = (from: string, to: string): Promise<void> =>
  stubborn.retry.rename({ timeout: 30_000 })(from, to);
export const renameSync = (from: string, to: string): void =>
  stubborn.retry.renameSync({ timeout: 5000 })(from, to);

/** A temporary name that starts with the file's own, so that an erasure or a cancelled backup finds one left by a crash. */
const draftOf = (path: string): string => `${path}.${randomInt(2 ** 32)}`;

export async function writeWhole(path: string, content: string | Uint8Array): Promise<void> {
  const draft = draftOf(path);
  try {
    await writeFile(draft, content, { flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

export function writeWholeSync(path: string, content: string | Uint8Array): void {
  const draft = draftOf(path);
  try {
    writeFileSync(draft, content, { flush: true });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
