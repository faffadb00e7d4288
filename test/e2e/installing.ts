import { execSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from '../../scripts/tools.ts';
import type { Scratch } from '../support/files.ts';

/** A user's environment: without npm's variables, or the checkout's Node on the path. */
export function usersEnvironment(folder: Scratch) {
  const own = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|command|config_(local_)?prefix)|INIT_CWD$|PATH$|ELECTRON_)/i.test(name),
  );
  const PATH = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((each) => !each.startsWith(join(ROOT, 'node_modules')))
    .join(delimiter);
  return {
    ...Object.fromEntries(own),
    PATH,
    REDFREE_HOME: folder.path('home'),
    REDFREE_CACHE: folder.path('cache'),
  };
}

export function packTarball(folder: Scratch) {
  execSync(`npm pack --pack-destination "${folder.path()}"`, { cwd: ROOT, stdio: 'ignore' });
  return folder.path(...globSync('*.tgz', { cwd: folder.path() }));
}
