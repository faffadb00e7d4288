// The only code in the engine that uses the network, and only `redfree setup` runs it.
import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { APP_FOLDER, DOWNLOADS_FOLDER } from '../locations.ts';
import { Problem } from '../problem.ts';

/** Later builds need a newer C++ library than Debian 12 has. */
const CONDA_VERSION = '2.15.0';
const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];

const require = createRequire(import.meta.url);

function packageFolder(name: string): string {
  try {
    return dirname(require.resolve(`${name}/package.json`));
  } catch {
    throw new Problem(`the package ${name} is missing: run \`npm install --ignore-scripts\``);
  }
}

function run(what: string, command: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { status, stderr, error } = spawnSync(command, args, { timeout: 30 * 60_000, ...options });
  if (status === 0) return;
  const lines = (error?.message ?? String(stderr)).trim().split('\n');
  throw new Problem(`${what} failed (${(lines.find((line) => /error:/i.test(line)) ?? lines[0]).trim()})`);
}

function fromOwnDownload(): void {
  const PATH = [dirname(process.execPath), join(APP_FOLDER, 'node_modules', '.bin'), process.env.PATH];
  run('the download', process.execPath, [join('scripts', 'install.js'), 'gpu', 'download'], {
    cwd: packageFolder('@tensorflow/tfjs-node-gpu'),
    env: { ...process.env, PATH: PATH.join(delimiter) },
  });
}

function fromCondaForge(): void {
  if (process.platform === 'win32') throw new Problem('conda-forge has no libtensorflow for Windows');
  const tfjs = packageFolder('@tensorflow/tfjs-node-gpu');
  const prefix = join(DOWNLOADS_FOLDER, `libtensorflow-${CONDA_VERSION}`);
  const done = join(prefix, 'complete');
  if (!existsSync(done)) {
    const client = CONDA_CLIENTS.find((name) => spawnSync(name, ['--version']).status === 0);
    if (!client) throw new Problem(`none of ${CONDA_CLIENTS.join(', ')} is installed`);
    const channel = ['--override-channels', '-c', 'conda-forge'];
    run(client, client, ['create', '-y', '-p', prefix, ...channel, `libtensorflow=${CONDA_VERSION}=cpu*`]);
    mkdirSync(done);
  }
  const [libraries, output] = [join(prefix, 'lib'), join(tfjs, 'lib', 'napi-v8')];
  mkdirSync(output, { recursive: true });
  run('compiling the binding with c++', 'c++', [
    ...['-std=c++17', '-O1', '-shared', '-fPIC', '-DNAPI_VERSION=8'],
    ...(process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : []),
    ...[`-I${join(prefix, 'include')}`, `-I${join(packageFolder('node-api-headers'), 'include')}`],
    ...['tfjs_backend.cc', 'tfjs_binding.cc'].map((name) => join(tfjs, 'binding', name)),
    ...[`-L${libraries}`, `-Wl,-rpath,${libraries}`, '-ltensorflow', '-ltensorflow_framework'],
    ...['-o', join(output, 'tfjs_binding.node')],
  ]);
}

/** The ways to get native TensorFlow, best first. Each throws a Problem if it fails. */
export const TENSORFLOW_SOURCES = [
  { name: "TensorFlow's own download", install: fromOwnDownload },
  { name: 'conda-forge', install: fromCondaForge },
];
