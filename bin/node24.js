import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

/**
 * The `node` package gets its program from npm in an install script, which many installs do not run.
 * @returns {string}
 */
export function bundledNode() {
  const folder = dirname(createRequire(import.meta.url).resolve('node/package.json'));
  const program = join(folder, 'bin', process.platform === 'win32' ? 'node.exe' : 'node');
  if (!existsSync(program)) {
    console.error('Getting Node 24 from npm…');
    spawnSync(process.execPath, ['installArchSpecificPackage.js'], { cwd: folder, stdio: ['ignore', 2, 2] });
  }
  if (!existsSync(program)) {
    console.error(
      `Node 24 could not be had from npm for ${process.platform} on ${process.arch}. ` +
        'Check that npm can be reached and may write to this folder, or install Node 24 yourself.',
    );
    process.exit(1);
  }
  return program;
}

/**
 * Runs a script under the Node that ships with Redfree: the SQLite driver crashes on older ones.
 * @param {string} script
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function runOnNode24(script, args) {
  if (process.versions.node.startsWith('24.')) {
    process.argv.splice(1, Infinity, script, ...args);
    await import(pathToFileURL(script).href);
    return;
  }
  // The channel carries nothing. It closes when this process dies, which tells the engine to go too.
  const child = spawn(bundledNode(), [script, ...args], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM']))
    // On Windows Ctrl+C reaches the child by itself, and any signal sent to it kills it before it can close its project.
    process.on(signal, () => process.platform !== 'win32' && child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
