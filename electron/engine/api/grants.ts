import { readdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isWithin } from '../formats/folders.ts';
import { Problem } from '../problem.ts';
import { isProject } from '../project/project.ts';

export interface FolderListing {
  parent: string | null;
  isProject: boolean;
  folders: { path: string; isProject: boolean }[];
}

/** The places that the user has opened to the API, by a native dialog or on the command line. */
export class Grants {
  readonly #roots = new Set<string>();

  add(path: string): void {
    try {
      this.#roots.add(realpathSync.native(path));
    } catch {
      throw new Problem(`${resolve(path)} does not exist.`);
    }
  }

  /** The path must already have its links resolved. */
  readonly covers = (path: string): boolean => [...this.#roots].some((root) => isWithin(path, root));

  /** Resolves a path from a page. A missing one gets the same answer as a forbidden one, which gives nothing away. */
  check(path: string): string {
    try {
      const real = realpathSync.native(path);
      if (this.covers(real)) return real;
    } catch {
      // Falls through to the refusal.
    }
    throw new Problem('That place does not exist, or Redfree has not been given access to it.');
  }

  /** For the in-page folder picker. Null lists the granted folders themselves. */
  browse(path: string | null): FolderListing {
    const describe = (folder: string): FolderListing['folders'][0] => ({
      path: folder,
      isProject: isProject(folder),
    });
    if (path === null) return { parent: null, isProject: false, folders: [...this.#roots].map(describe) };
    const real = this.check(path);
    return {
      parent: dirname(real) !== real && this.covers(dirname(real)) ? dirname(real) : null,
      isProject: isProject(real),
      folders: readdirSync(real, { withFileTypes: true })
        .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
        .map((entry) => describe(join(real, entry.name))),
    };
  }
}
