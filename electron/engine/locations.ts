import envPaths from 'env-paths';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

export const APP_FOLDER = dirname(createRequire(import.meta.url).resolve('redfree/package.json'));
export const BUNDLED_MODELS = join(APP_FOLDER, 'models');
export const SAMPLE_PHOTO = join(APP_FOLDER, 'resources', 'sample', 'retina.jpg');
export const DOWNLOADS_FOLDER = envPaths('redfree', { suffix: '' }).cache;

/** Holds new projects and the settings. Not Documents, which many systems copy to a cloud unasked. */
export function homeFolder(): string {
  return process.env.REDFREE_HOME ?? join(homedir(), 'Redfree');
}
