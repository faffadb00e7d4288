import envPaths from 'env-paths';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { addedFolder } from '../../bin/packages.js';
import { Problem } from './problem.ts';

const require = createRequire(import.meta.url);

export const APP_FOLDER = dirname(require.resolve('redfree/package.json'));
export const BUNDLED_MODELS = join(APP_FOLDER, 'models');
export const FONTS_FOLDER = join(APP_FOLDER, 'resources', 'fonts');
export const SAMPLE_PHOTO = join(APP_FOLDER, 'resources', 'sample', 'retina.jpg');
export const TENSORFLOW_PACKAGE = '@tensorflow/tfjs-node-gpu';
export const ONNX_PACKAGE = 'onnxruntime-node';

export function packageFolder(name: string): string {
  try {
    return dirname(require.resolve(`${name}/package.json`, { paths: [addedFolder(APP_FOLDER, name)] }));
  } catch {
    throw new Problem(`the package ${name} is not installed`);
  }
}

/** Holds downloads, and what is known of this machine's back ends. */
export function cacheFolder(): string {
  return process.env.REDFREE_CACHE ?? envPaths('redfree', { suffix: '' }).cache;
}

/** Holds new projects and the settings. Not Documents, which many systems copy to a cloud unasked. */
export function homeFolder(): string {
  return process.env.REDFREE_HOME ?? join(homedir(), 'Redfree');
}
