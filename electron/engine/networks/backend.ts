// Starts this process's back end. A process has one for as long as it lives.
import * as tf from '@tensorflow/tfjs';
import { createRequire } from 'node:module';
import util from 'node:util';
import { packageFolder, TENSORFLOW_PACKAGE } from '../locations.ts';
import { Problem } from '../problem.ts';
import { BACKENDS, readVerdict, type BackendName } from './verdict.ts';
import { startWebGpu } from './webgpu.ts';

export interface Started {
  backend: BackendName;
  device: string;
}

const require = createRequire(import.meta.url);

function startTensorFlow(cuda: boolean): string {
  const folder = packageFolder(TENSORFLOW_PACKAGE);
  // tfjs-node still calls these two, which Node 24 has dropped.
  Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => value == null });
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
  // TensorFlow turns oneDNN on only for some of Intel's processors, but it is quicker on others too.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '1';
  // Left to itself, the first worker takes all of the card's memory.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  if (!cuda) process.env.CUDA_VISIBLE_DEVICES = '-1';
  try {
    require(folder);
  } catch (error) {
    throw String(error).includes('can not be found')
      ? new Problem("TensorFlow's library is not installed")
      : error;
  }
  // A broken library loads, and fails only at its first operation.
  tf.tidy(() =>
    tf
      .ones([2, 2])
      .matMul(tf.ones([2, 2]))
      .sum()
      .dataSync(),
  );
  const backend = tf.backend();
  if (cuda && !('isUsingGpuDevice' in backend && backend.isUsingGpuDevice === true))
    throw new Problem('TensorFlow found no card with CUDA');
  return '';
}

async function startWasm(): Promise<string> {
  require('@tensorflow/tfjs-backend-wasm');
  if (!(await tf.setBackend('wasm'))) throw new Error('The WASM back end did not start.');
  return '';
}

const STARTERS: Record<BackendName, () => string | Promise<string>> = {
  cuda: () => startTensorFlow(true),
  native: () => startTensorFlow(false),
  webgpu: startWebGpu,
  wasm: startWasm,
};

const start = async (backend: BackendName): Promise<Started> => ({
  backend,
  device: await STARTERS[backend](),
});

/** For all work but analysis. WebGPU is left out: training reads its results at once, which WebGPU cannot do. */
function startForTraining(): Promise<Started> {
  const asked = BACKENDS.find((name) => name === process.env.REDFREE_BACKEND && name !== 'webgpu');
  const best = readVerdict()?.passed.find(({ backend }) => backend !== 'webgpu')?.backend;
  return start(asked ?? (best === 'cuda' ? 'cuda' : 'native')).catch(() => start('wasm'));
}

let started: Promise<Started> | undefined;

/** The engine names a back end only to the workers that analyse, and to those of a trial. */
export function startBackend(): Promise<Started> {
  const named = BACKENDS.find((name) => name === process.env.REDFREE_WORKER_BACKEND);
  return (started ??= named ? start(named) : startForTraining());
}

export async function needTraining(): Promise<void> {
  if ((await startBackend()).backend === 'wasm')
    throw new Problem(
      'This needs native TensorFlow, since the WASM back end cannot train a convolution. Run `redfree setup`.',
    );
}
