import { basename, join } from 'node:path';
import type { OpenProject } from './openProject.ts';
import type { Workstation } from './workstation.ts';

/** Named after the project, what goes into it, and the time. */
export function newFolder(workstation: Workstation, open: OpenProject, parent: string, what: string): string {
  const time = new Date().toLocaleString('sv').replaceAll(':', '.');
  return join(workstation.grantToJob([parent])[0], `${basename(open.project.folder)} ${what} ${time}`);
}
