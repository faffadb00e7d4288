// Finds the programs and data that are not npm packages.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');

/** Chromium refuses to start as root with its sandbox on. Nobody else loses it. */
export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]))
    .find((path) => existsSync(path));
}

/** The `electron` package downloads its binary on first use, or takes ELECTRON_OVERRIDE_DIST_PATH. */
export function findElectron(): string | undefined {
  const { stdout } = spawnSync(process.execPath, ['-p', "require('electron')"], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  const path = stdout.trim().split('\n').at(-1);
  return path && existsSync(path) ? path : undefined;
}

export function findChromium(): string | undefined {
  return process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome', 'msedge');
}

/** The public data sets, which are not ours to commit. */
export function findData(): string | undefined {
  const folder = process.env.REDFREE_DATA ?? join(ROOT, '..', 'shared', 'data');
  return existsSync(join(folder, 'idrid')) ? folder : undefined;
}

/** Whether a suite can run. If not, says how to mend that; in CI, where nothing may be skipped, throws. */
export function available(found: unknown, what: string, howToGet: string): boolean {
  if (found) return true;
  if (process.env.CI === 'true') throw new Error(`CI needs ${what}. ${howToGet}`);
  console.warn(`SKIPPED: the checks that need ${what}. ${howToGet}`);
  return false;
}
