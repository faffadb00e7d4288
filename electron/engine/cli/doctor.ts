import { rankBackends } from '../jobs/chooseBackend.ts';
import { WorkerProcess } from '../jobs/workerProcess.ts';
import { Problem } from '../problem.ts';
import { TENSORFLOW_SOURCES } from '../setup/tensorflow.ts';
import { report, type Flags } from './output.ts';
import { keepVerdict } from '../networks/verdict.ts';

const ADVICE =
  'For native TensorFlow, which is several times faster than WASM and can train, run `redfree setup`. It needs to ' +
  "reach TensorFlow's own download, or else conda-forge, with micromamba, mamba or conda and a C++ compiler installed.";

/** Tries them afresh, since whoever asks may just have changed a driver. */
export async function doctor(flags: Flags): Promise<void> {
  if (!process.env.REDFREE_BACKEND) keepVerdict(null);
  const [{ backend, reason }] = await rankBackends();
  const advice = backend === 'wasm' ? ADVICE : undefined;
  report(
    flags,
    { backend, reason, advice },
    [`Back end: ${backend}. ${reason}`, advice].filter(Boolean).join('\n'),
  );
}

async function hasTensorFlow(): Promise<boolean> {
  using worker = new WorkerProcess(undefined, { env: { REDFREE_WORKER_BACKEND: 'native' } });
  return await worker.run('backend').then(Boolean, () => false);
}

/** Never fails for want of TensorFlow, since the WASM back end gives the same results. */
export async function setup(flags: Flags & { force?: boolean }): Promise<void> {
  for (const { name, install } of flags.force || !(await hasTensorFlow()) ? TENSORFLOW_SOURCES : []) {
    console.error(`Getting native TensorFlow from ${name}…`);
    try {
      install();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      console.error(`Not available: ${error.message}.`);
    }
    if (await hasTensorFlow()) break;
  }
  await doctor(flags);
}
