// Readies a checkout, then runs the script named on the command line.
// With --prepare, as npm calls it to pack or to install from git, it only builds.
// Plain JavaScript with no dependencies, since it starts on Node 20 with nothing installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundledNode, runOnNode24 } from '../bin/node24.js';

const root = fileURLToPath(new URL('..', import.meta.url));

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
  run(node, [
    script,
    ...args,
    '--loglevel=error',
    '--no-audit',
    '--no-fund',
    '--global=false',
    '--dry-run=false',
  ]);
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

const [script, ...args] = process.argv.slice(2);
const preparing = script === '--prepare';

if (!preparing || !existsSync(join(root, 'node_modules', 'vite'))) {
  once('node_modules/.redfree-installed', lock, () => {
    console.error('Installing packages…');
    // TensorFlow's and onnxruntime's scripts fail wherever their downloads do, and npm then drops the package.
    npm('install', '--no-save', '--include=dev', '--include=optional', '--ignore-scripts');
  });
}
const node24 = bundledNode();
process.env.PATH = [join(node24, '..'), process.env.PATH].join(delimiter);
once('dist/.built', lock + sources.join(), () => {
  console.error('Building…');
  run(node24, ['scripts/build.ts']);
});
if (preparing) process.exit();
once('node_modules/.redfree-set-up', lock, () => {
  run(node24, ['dist/engine/cli.js', 'setup']);
});

// npm runs scripts in the package's folder, but paths that people type are relative to where they are.
process.chdir(process.env.INIT_CWD ?? '.');
if (script) await runOnNode24(join(root, script), args);
