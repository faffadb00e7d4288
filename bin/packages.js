// npm drops an optional package whose install script fails, as TensorFlow's and onnxruntime's do wherever their own
// downloads are out of reach. These are installed again inside the app's folder, without their scripts.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Node's search for a package goes on upwards from here, so it also finds one that npm has kept.
 * @param {string} app
 * @param {string} name
 * @returns {string}
 */
export const addedFolder = (app, name) => join(app, '.added', name);

/**
 * Throws if npm fails.
 * @param {string} app
 * @param {string} name
 * @returns {void}
 */
export function addPackage(app, name) {
  /** @type {unknown} */
  const manifest = JSON.parse(readFileSync(join(app, 'package.json'), 'utf8'));
  const versions = /** @type {{ optionalDependencies: Record<string, string> }} */ (manifest)
    .optionalDependencies;
  const cwd = addedFolder(app, name);
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies: { [name]: versions[name] } }));
  // Through a shell, since on Windows npm is a script.
  const npm = 'npm install --ignore-scripts --no-audit --no-fund --no-global';
  if (spawnSync(npm, { cwd, shell: true, stdio: 'ignore' }).status !== 0)
    throw new Error(`npm could not install ${name}`);
}
