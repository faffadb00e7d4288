// Readies a checkout, then runs the script named on the command line.
// Plain JavaScript with no dependencies, since it starts on Node 20 with nothing installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runOnNode24 } from '../bin/node24.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const node24 = join(root, 'node_modules', 'node', 'bin', 'node');

/**
 * Output goes to standard error, because standard output belongs to the command's results.
 * @param {string} command
 * @param {string[]} args
 * @returns {void}
 */
function run(command, args) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`Set-up failed at: ${[command, ...args].join(' ')}`, error?.message ?? '');
  process.exit(1);
}

/**
 * @param {...string} args
 * @returns {void}
 */
function npm(...args) {
  const { npm_execpath: script, npm_node_execpath: node } = process.env;
  if (!script || !node)
    throw new Error('Run this through npm: `npm start`, `npm test` or `npm run redfree`.');
  run(node, [script, ...args, '--loglevel=error', '--no-audit', '--no-fund']);
}

/**
 * Does a step unless its stamp shows that it was done for the same inputs.
 * @param {string} stamp
 * @param {string} inputs
 * @param {() => void} step
 * @returns {void}
 */
function once(stamp, inputs, step) {
  const path = join(root, stamp);
  const digest = createHash('sha256').update(inputs).digest('hex');
  if (existsSync(path) && readFileSync(path, 'utf8') === digest) return;
  step();
  writeFileSync(path, digest);
}

const lock = readFileSync(join(root, 'package-lock.json'), 'utf8');
const sources = ['electron', 'renderer', 'shared']
  .flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  )
  .concat('electron.vite.config.ts', 'scripts/build.ts')
  .map((name) => `${name} ${String(statSync(join(root, name)).mtimeMs)}`);

once('node_modules/.redfree-installed', lock, () => {
  console.error('Installing packages…');
  npm('install', '--no-save', '--include=dev', '--include=optional');
  if (!existsSync(node24) && !existsSync(`${node24}.exe`)) npm('rebuild', 'node', '--ignore-scripts=false');
});
process.env.PATH = [join(node24, '..'), process.env.PATH].join(delimiter);
once('dist/.built', lock + sources.join(), () => {
  console.error('Building…');
  run(node24, ['scripts/build.ts']);
});
once('node_modules/.redfree-set-up', lock, () => {
  run(node24, ['dist/engine/cli.js', 'setup']);
});

const [script, ...args] = process.argv.slice(2);
// npm runs scripts in the package's folder, but paths that people type are relative to where they are.
process.chdir(process.env.INIT_CWD ?? '.');
if (script) await runOnNode24(join(root, script), args);
