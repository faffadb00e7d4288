import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Problem } from '../problem.ts';
import { isProject } from './project.ts';

function withParents(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withParents(dirname(path))];
}

/**
 * For a place that is about to be written, and need not exist yet. Whatever is put inside a project travels with it,
 * and is lost with it, and erasing a patient there would not reach it.
 */
export function refuseInsideProject(path: string): void {
  const nearest = withParents(resolve(path)).find((folder) => existsSync(folder));
  const project = nearest && withParents(realpathSync.native(nearest)).find(isProject);
  if (project)
    throw new Problem(
      `${project} is a project, and nothing else may be put inside it. Choose a folder outside the project.`,
    );
}
