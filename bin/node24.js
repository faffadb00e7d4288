import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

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
  const folder = dirname(createRequire(import.meta.url).resolve('node/package.json'));
  // The channel carries nothing. It closes when this process dies, which tells the engine to go too.
  const child = spawn(join(folder, 'bin', 'node'), [script, ...args], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM']))
    process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
