// The back ends that a user can name.
interface Traits {
  /** What runs the networks. Where that is not TensorFlow, tfjs does the rest of its work on WASM. */
  library: 'tensorflow' | 'onnxruntime' | 'wasm';
  onCard: boolean;
  /** The one system that has it. */
  system?: NodeJS.Platform;
}

export const BACKEND_NAMES = ['cuda', 'native', 'directml', 'coreml', 'webgpu', 'onnx', 'wasm'] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

export const BACKENDS: Record<BackendName, Traits> = {
  cuda: { library: 'tensorflow', onCard: true },
  native: { library: 'tensorflow', onCard: false },
  directml: { library: 'onnxruntime', onCard: true, system: 'win32' },
  coreml: { library: 'onnxruntime', onCard: true, system: 'darwin' },
  webgpu: { library: 'onnxruntime', onCard: true },
  onnx: { library: 'onnxruntime', onCard: false },
  wasm: { library: 'wasm', onCard: false },
};

export const backendNamed = (name: string | undefined): BackendName | undefined =>
  BACKEND_NAMES.find((each) => each === name);

/** TensorFlow also trains, so it is kept unless it takes this many times as long as the fastest. */
const TENSORFLOW_ALLOWANCE = 1.2;

export function bestFirst<T extends { backend: BackendName; milliseconds: number }>(
  timed: readonly T[],
): T[] {
  const cost = ({ backend, milliseconds }: T): number =>
    milliseconds / (BACKENDS[backend].library === 'tensorflow' ? TENSORFLOW_ALLOWANCE : 1);
  return timed.toSorted((a, b) => cost(a) - cost(b));
}
