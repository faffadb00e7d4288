// Files from a drop or a browser wait in the project, a folder to a batch, until they have been imported.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openJobs } from '../project/jobRecords.ts';
import type { Project } from '../project/project.ts';

export const uploadsFolder = ({ folder }: Project): string => join(folder, 'cache', 'uploads');

/** Removes these batches, or all, but for any that a job has yet to import. */
export function discardUploads(project: Project, batches?: readonly string[]): void {
  const folder = uploadsFolder(project);
  if (!existsSync(folder)) return;
  const needed = openJobs(project.db).flatMap(({ request }) =>
    request.kind === 'import' ? request.paths : [],
  );
  for (const path of batches ?? readdirSync(folder).map((name) => join(folder, name)))
    if (dirname(path) === folder && !needed.includes(path)) rmSync(path, { recursive: true, force: true });
}
