// Starts this process's back end. A process has one for as long as it lives.
import * as tf from '@tensorflow/tfjs';
import { createRequire } from 'node:module';
import util from 'node:util';
import { packageFolder, TENSORFLOW_PACKAGE } from '../locations.ts';
import { Problem } from '../problem.ts';
import { backendNamed, BACKENDS, type BackendName } from './backends.ts';
import { startOnnxRuntime } from './onnxRuntime.ts';
import { layerByLayer, type Runtime } from './runtime.ts';
import { tensorflowGraph } from './tensorflowGraph.ts';
import { addWasmGradients } from './wasmGradients.ts';

export interface Started {
  backend: BackendName;
  runtime: Runtime;
}

const require = createRequire(import.meta.url);

function startTensorFlow(cuda: boolean): void {
  const folder = packageFolder(TENSORFLOW_PACKAGE);
  // tfjs-node still calls these two, which Node 24 has dropped.
  Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => value == null });
  try {
    require(folder);
  } catch (error) {
    throw String(error).includes('can not be found')
      ? new Problem("TensorFlow's library is not installed; `redfree setup` gets it")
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
}

async function startWasm(): Promise<void> {
  require('@tensorflow/tfjs-backend-wasm');
  addWasmGradients();
  if (!(await tf.setBackend('wasm'))) throw new Error('The WASM back end did not start.');
}

async function start(backend: BackendName): Promise<Started> {
  const { library } = BACKENDS[backend];
  if (library === 'tensorflow') {
    startTensorFlow(backend === 'cuda');
    return { backend, runtime: tensorflowGraph };
  }
  const runtime = library === 'onnxruntime' ? startOnnxRuntime(backend) : layerByLayer;
  await startWasm();
  return { backend, runtime };
}

/** The last one's failure is the one reported. */
function startFirstOf([backend, ...others]: BackendName[]): Promise<Started> {
  return others.length > 0 ? start(backend).catch(() => startFirstOf(others)) : start(backend);
}

let started: Promise<Started> | undefined;

/** The engine lists the back ends that a worker may use, best first, in its environment. */
export function startBackend(): Promise<Started> {
  const names = (process.env.REDFREE_WORKER_BACKENDS ?? 'native,onnx,wasm').split(',');
  return (started ??= startFirstOf(names.flatMap((name) => backendNamed(name) ?? [])));
}
