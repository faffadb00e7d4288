import { addPackage } from '../../../bin/packages.js';
import { rankBackends } from '../jobs/chooseBackend.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { APP_FOLDER, ONNX_PACKAGE } from '../locations.ts';
import type { BackendName } from '../networks/backends.ts';
import { keepVerdict } from '../networks/verdict.ts';
import { messageOf } from '../problem.ts';
import { TENSORFLOW_IS_PREBUILT, TENSORFLOW_SOURCES } from '../setup/tensorflow.ts';
import { report, type Flags } from './output.ts';

const ADVICE =
  'For a native back end, which is several times faster than WASM, run `redfree setup` where npm can be reached. ' +
  (process.platform === 'win32' ? 'onnxruntime also needs the Microsoft Visual C++ Redistributable.' : '');

/** Tests the back ends afresh, since the user may just have changed a driver. */
export async function doctor(flags: Flags): Promise<void> {
  if (!process.env.REDFREE_BACKEND) keepVerdict(null);
  const [{ backend, reason }] = await rankBackends();
  const advice = backend === 'wasm' ? ADVICE.trim() : undefined;
  report(
    flags,
    { backend, reason, advice },
    [`Back end: ${backend}. ${reason}`, advice].filter(Boolean).join('\n'),
  );
}

async function starts(backend: BackendName): Promise<boolean> {
  using worker = new WorkerProcess(undefined, { backend });
  return await worker.run('backend').then(Boolean, () => false);
}

function tryToGet(what: string, install: () => void): void {
  console.error(`Getting ${what}…`);
  try {
    install();
  } catch (error) {
    console.error(`Not available: ${messageOf(error)}.`);
  }
}

/** Never fails for want of a library, since every back end gives the same results. */
export async function setup({ force = false, ...flags }: Flags & { force?: boolean }): Promise<void> {
  if (!(await starts('onnx'))) tryToGet('onnxruntime from npm', () => addPackage(APP_FOLDER, ONNX_PACKAGE));
  const wanted = force || (TENSORFLOW_IS_PREBUILT && !(await starts('native')));
  for (const { name, install } of wanted ? TENSORFLOW_SOURCES : []) {
    tryToGet(`native TensorFlow from ${name}`, install);
    if (await starts('native')) break;
  }
  await doctor(flags);
}
