import * as tf from '@tensorflow/tfjs';
import { createRequire } from 'node:module';
import util from 'node:util';
import { messageOf, Problem } from '../problem.ts';

export interface Backend {
  backend: 'cuda' | 'native' | 'wasm';
  reason: string;
}

const require = createRequire(import.meta.url);

function startNative(): Backend {
  // tfjs-node still calls these two, which Node 24 has dropped.
  Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => value == null });
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';
  // TensorFlow turns oneDNN on only for some of Intel's processors, but it is quicker on others too.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '1';
  require('@tensorflow/tfjs-node-gpu');
  // A broken library loads, and fails only at its first operation.
  tf.tidy(() =>
    tf
      .ones([2, 2])
      .matMul(tf.ones([2, 2]))
      .sum()
      .dataSync(),
  );
  const backend = tf.backend();
  return 'isUsingGpuDevice' in backend && backend.isUsingGpuDevice === true
    ? { backend: 'cuda', reason: 'Native TensorFlow found a CUDA graphics card.' }
    : { backend: 'native', reason: 'Native TensorFlow is installed, and found no CUDA graphics card.' };
}

async function startWasm(reason: string): Promise<Backend> {
  require('@tensorflow/tfjs-backend-wasm');
  if (!(await tf.setBackend('wasm'))) throw new Error('The WASM back end did not start.');
  return { backend: 'wasm', reason };
}

async function start(): Promise<Backend> {
  if (process.env.REDFREE_BACKEND === 'wasm') return startWasm('REDFREE_BACKEND asks for it.');
  try {
    return startNative();
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    const missing = /can not be found|Cannot find module/.test(cause);
    return startWasm(missing ? 'Native TensorFlow is not installed.' : `Native TensorFlow failed: ${cause}`);
  }
}

let started: Promise<Backend> | undefined;

export function startBackend(): Promise<Backend> {
  return (started ??= start());
}

export async function needTraining(): Promise<void> {
  if ((await startBackend()).backend === 'wasm')
    throw new Problem(
      'This needs native TensorFlow, since the WASM back end cannot train a convolution. Run `redfree setup`.',
    );
}
