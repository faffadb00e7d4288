// Environment variables for a worker's native libraries. Set before the process starts: on Windows they miss later changes.
import { backendNamed, BACKENDS, type BackendName } from '../networks/backends.ts';
import { readVerdict } from '../networks/verdict.ts';

export interface WorkerSettings {
  /** If omitted, the worker uses the best back end that it can train on. */
  backend?: BackendName;
  /** All the cores, if left out. */
  threads?: number;
  /** Slower, but gives memory back between tasks. */
  frugal?: boolean;
}

/** By default glibc maps and unmaps every large tensor, and a quarter of an analysis goes on page faults. */
const KEEP_MEMORY = { MALLOC_MMAP_MAX_: '0', MALLOC_TRIM_THRESHOLD_: '500000000' };

const TENSORFLOW = {
  TF_CPP_MIN_LOG_LEVEL: '3',
  // TensorFlow turns oneDNN on only for some of Intel's processors, but it is quicker on others too.
  TF_ENABLE_ONEDNN_OPTS: '1',
  // Left to itself, the first worker takes all of the card's memory.
  TF_FORCE_GPU_ALLOW_GROWTH: 'true',
};

/** onnxruntime's GPU back ends are excluded: they cannot train, and only analysis can recover when one fails. */
function trainingBackends(): BackendName[] {
  const trains = (name: BackendName): boolean => name === 'cuda' || !BACKENDS[name].onCard;
  const asked = backendNamed(process.env.REDFREE_BACKEND);
  if (asked && trains(asked)) return [asked];
  const cuda = readVerdict()?.passed.find(({ backend }) => trains(backend))?.backend === 'cuda';
  return [...(cuda ? (['cuda'] as const) : []), 'native', 'onnx', 'wasm'];
}

export function workerEnvironment({ backend, threads, frugal }: WorkerSettings): NodeJS.ProcessEnv {
  const backends = backend ? [backend] : trainingBackends();
  const count = threads?.toString();
  return {
    MALLOC_ARENA_MAX: '1',
    // onnxruntime fragments the retained memory, and two workers would then hold 3 GB.
    ...(!frugal && BACKENDS[backends[0]].library !== 'onnxruntime' && KEEP_MEMORY),
    ...TENSORFLOW,
    TF_NUM_INTRAOP_THREADS: count,
    TF_NUM_INTEROP_THREADS: count && '1',
    VIPS_CONCURRENCY: count,
    REDFREE_WORKER_THREADS: count,
    // The user's own settings outrank those above, and not those below.
    ...process.env,
    REDFREE_WORKER_BACKENDS: backends.join(),
    ORT_DISABLE_TELEMETRY: '1',
    ...(!backends.includes('cuda') && { CUDA_VISIBLE_DEVICES: '-1' }),
  };
}
