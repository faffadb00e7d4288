import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { refuseInsideProject } from '../project/outsideProjects.ts';
import type { Grants } from './grants.ts';
import type { OpenProject } from './openProject.ts';
import type { Workstation } from './workstation.ts';

/** A folder for one job alone, named after the project, what goes into it, and the time. */
export function newFolder(
  { workstation, open, grants }: { workstation: Workstation; open: OpenProject; grants: Grants },
  parent: string,
  what: string,
): string {
  const [place] = workstation.grantToJob([parent], grants);
  refuseInsideProject(place);
  const time = new Date().toLocaleString('sv').replaceAll(':', '.');
  const first = join(place, `${basename(open.project.folder)} ${what} ${time}`);
  let folder = first;
  for (let n = 2; existsSync(folder) || open.writesTo(folder); n++) folder = `${first} (${n})`;
  return folder;
}
