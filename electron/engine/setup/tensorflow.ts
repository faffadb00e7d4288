// Gets native TensorFlow. It uses the network, so only `redfree setup` runs it.
import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { addedFolder, addPackage } from '../../../bin/packages.js';
import { APP_FOLDER, cacheFolder, packageFolder, TENSORFLOW_PACKAGE } from '../locations.ts';
import { Problem } from '../problem.ts';

/** Later builds need a newer C++ library than Debian 12 has. */
const CONDA_VERSION = '2.15.0';
const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];

function run(what: string, command: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { status, stderr, error } = spawnSync(command, args, { timeout: 30 * 60_000, ...options });
  if (status === 0) return;
  const lines = (error?.message ?? String(stderr)).trim().split('\n');
  throw new Problem(`${what} failed (${(lines.find((line) => /error:/i.test(line)) ?? lines[0]).trim()})`);
}

function bindingPackage(): string {
  try {
    return packageFolder(TENSORFLOW_PACKAGE);
  } catch {
    addPackage(APP_FOLDER, TENSORFLOW_PACKAGE);
    const packages = join(addedFolder(APP_FOLDER, TENSORFLOW_PACKAGE), 'node_modules');
    // tfjs-node installs its own copy of tfjs, which is removed so that it uses Redfree's.
    for (const name of readdirSync(join(packages, '@tensorflow')))
      if (!TENSORFLOW_PACKAGE.endsWith(name))
        rmSync(join(packages, '@tensorflow', name), { recursive: true });
    return join(packages, TENSORFLOW_PACKAGE);
  }
}

function fromOwnDownload(): void {
  const cwd = bindingPackage();
  const PATH = [dirname(process.execPath), join(cwd, '..', '..', '.bin'), process.env.PATH];
  run('the download', process.execPath, [join('scripts', 'install.js'), 'gpu', 'download'], {
    cwd,
    env: { ...process.env, PATH: PATH.join(delimiter) },
  });
  if (process.platform !== 'win32') return;
  // Windows looks for the library beside the binding, and the package's script does not always put it there.
  const beside = join(cwd, 'lib', 'napi-v8', 'tensorflow.dll');
  if (!existsSync(beside)) copyFileSync(join(cwd, 'deps', 'lib', 'tensorflow.dll'), beside);
}

function fromCondaForge(): void {
  if (process.platform === 'win32') throw new Problem('conda-forge has no libtensorflow for Windows');
  const tfjs = bindingPackage();
  const prefix = join(cacheFolder(), `libtensorflow-${CONDA_VERSION}`);
  const done = join(prefix, 'complete');
  if (!existsSync(done)) {
    const client = CONDA_CLIENTS.find((name) => spawnSync(name, ['--version']).status === 0);
    if (!client) throw new Problem(`none of ${CONDA_CLIENTS.join(', ')} is installed`);
    const channel = ['--override-channels', '-c', 'conda-forge'];
    run(client, client, ['create', '-y', '-p', prefix, ...channel, `libtensorflow=${CONDA_VERSION}=cpu*`]);
    mkdirSync(done);
  }
  const libraries = join(prefix, 'lib');
  const output = join(tfjs, 'lib', 'napi-v8');
  mkdirSync(output, { recursive: true });
  run('compiling the binding with c++', 'c++', [
    ...['-std=c++17', '-O1', '-shared', '-fPIC', '-DNAPI_VERSION=8'],
    ...(process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : []),
    ...[`-I${join(prefix, 'include')}`, `-I${join(packageFolder('node-api-headers'), 'include')}`],
    ...['tfjs_backend.cc', 'tfjs_binding.cc'].map((name) => join(tfjs, 'binding', name)),
    // The first is where TensorFlow's own download puts its libraries, and so where an installer's go.
    '-Wl,-rpath,$ORIGIN/../../deps/lib',
    ...[`-L${libraries}`, `-Wl,-rpath,${libraries}`, '-ltensorflow', '-ltensorflow_framework'],
    ...['-o', join(output, 'tfjs_binding.node')],
  ]);
}

/** On other platforms the binding must be compiled, so the large download would usually be wasted. */
export const TENSORFLOW_IS_PREBUILT = process.arch === 'x64' && process.platform !== 'win32';

/** The ways to get native TensorFlow, best first. Each throws if it fails. */
export const TENSORFLOW_SOURCES = [
  { name: "TensorFlow's own download", install: fromOwnDownload },
  { name: 'conda-forge', install: fromCondaForge },
];
