// electron-builder's hooks. They put the engine in the app: its code, models, packages, Node and native libraries.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isNeeded, visualCppCopies } from './engineFiles.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const OWN = ['package.json', 'bin', 'dist/engine', 'dist/renderer', 'docs', 'models', 'resources/sample'];
const TENSORFLOW = 'node_modules/@tensorflow/tfjs-node-gpu';
const BINDING = `${TENSORFLOW}/lib/napi-v8/tfjs_binding.node`;

/**
 * Tells electron-builder to leave the packages alone: it would rebuild them for Electron, which never loads them.
 * @returns {boolean}
 */
export const beforeBuild = () => false;

/**
 * conda-forge's TensorFlow lies in the user's cache, with the libraries that it needs.
 * @returns {string[]}
 */
function outsideLibraries() {
  if (!existsSync(join(root, BINDING)) || existsSync(join(root, TENSORFLOW, 'deps', 'lib'))) return [];
  if (process.platform !== 'linux')
    throw new Error("On this system an installer needs TensorFlow's own download.");
  const needed = execFileSync('ldd', [join(root, BINDING)], { encoding: 'utf8' });
  const paths = [...needed.matchAll(/=> (.+) \(0x/g)].map(([, path]) => path);
  const folder = dirname(paths.find((path) => basename(path).startsWith('libtensorflow.')) ?? '');
  return paths.filter((path) => path.startsWith(folder));
}

/**
 * @param {import('electron-builder').AfterPackContext} context
 * @returns {void}
 */
export function afterPack({ packager, appOutDir, electronPlatformName }) {
  if (electronPlatformName !== process.platform) throw new Error('Build each installer on its own system.');
  if (!existsSync(join(root, 'node_modules', 'onnxruntime-node')))
    throw new Error('An installer must hold onnxruntime. Run `npm ci --ignore-scripts` first.');
  const engine = join(packager.getResourcesDir(appOutDir), 'engine');
  // Links stay links: TensorFlow's library has three names.
  const options = {
    recursive: true,
    verbatimSymlinks: true,
    filter: (/** @type {string} */ path) => isNeeded(path, process),
  };

  /** @type {unknown} */
  const lock = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  const { packages } = /** @type {{ packages: Record<string, { dev?: boolean }> }} */ (lock);
  const installed = Object.keys(packages).filter(
    (path) => path && !packages[path].dev && existsSync(join(root, path)),
  );
  for (const path of [...OWN, ...installed]) cpSync(join(root, path), join(engine, path), options);
  for (const path of outsideLibraries())
    cpSync(realpathSync(path), join(engine, TENSORFLOW, 'deps', 'lib', basename(path)));

  if (process.platform === 'win32') {
    for (const [from, to] of visualCppCopies(engine, join(process.env.SystemRoot ?? '', 'System32')))
      cpSync(from, to);
    writeFileSync(
      join(engine, 'redfree.cmd'),
      '@"%~dp0node_modules\\node\\bin\\node.exe" "%~dp0bin\\redfree.js" %*\r\n',
    );
  } else {
    const script =
      '#!/bin/sh\nhere=$(dirname "$(readlink -f "$0")")\nexec "$here/node_modules/node/bin/node" "$here/bin/redfree.js" "$@"\n';
    writeFileSync(join(engine, 'redfree'), script, { mode: 0o755 });
  }
}
