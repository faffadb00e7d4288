// Runs networks in onnxruntime, whose npm package has native builds for Linux, Windows and Apple silicon.
import * as tf from '@tensorflow/tfjs';
import { createRequire } from 'node:module';
import type * as Ort from 'onnxruntime-node';
import { ONNX_PACKAGE, packageFolder } from '../locations.ts';
import { Problem } from '../problem.ts';
import { BACKENDS, type BackendName } from './backends.ts';
import { asOnnx, ONNX_INPUT } from './onnxModel.ts';
import type { Runtime } from './runtime.ts';

/** Core ML's older format computes in half precision. */
const COREML_PROGRAM = 0x010;
const PROVIDERS: Partial<Record<BackendName, Ort.InferenceSession.ExecutionProviderConfig>> = {
  directml: 'dml',
  coreml: { name: 'coreml', coreMlFlags: COREML_PROGRAM },
  webgpu: { name: 'webgpu' },
};

function load(): typeof Ort {
  // Its library reads this as it loads, and on Windows does not see what a running process sets.
  if (process.env.ORT_DISABLE_TELEMETRY !== '1')
    throw new Problem('onnxruntime would send telemetry, since ORT_DISABLE_TELEMETRY is not 1');
  const ort = createRequire(import.meta.url)(packageFolder(ONNX_PACKAGE)) as typeof Ort;
  ort.env.logLevel = 'fatal';
  return ort;
}

/** onnxruntime's messages begin with a place in its source. */
function explain(error: unknown): never {
  throw /adapter|no devices/i.test(String(error)) ? new Error('no graphics card was found') : error;
}

export function startOnnxRuntime(backend: BackendName): Runtime {
  const ort = load();
  const options: Ort.InferenceSession.SessionOptions = {
    executionProviders: [PROVIDERS[backend] ?? 'cpu'],
    intraOpNumThreads: Number(process.env.REDFREE_WORKER_THREADS ?? 0),
    // DirectML forbids this, and on a processor it only costs memory.
    enableMemPattern: false,
    // Each network would keep an arena of its own, though only one runs at a time.
    enableCpuMemArena: false,
    // Idle threads would spin on the cores that the other worker needs.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  };
  return async (model, inputShape) => {
    const session = await ort.InferenceSession.create(asOnnx(model, inputShape), options).catch(explain);
    return {
      async run(input) {
        const values = new ort.Tensor('float32', input.dataSync<'float32'>(), inputShape);
        const results = await session.run({ [ONNX_INPUT]: values });
        const outputs = session.outputNames.map((name) => results[name] as Ort.TypedTensor<'float32'>);
        // A card that has been lost can give zeros and no error, which would read as an answer.
        if (BACKENDS[backend].onCard && outputs.some(({ data }) => !data.some(Boolean)))
          throw new Error('The graphics card gave no result.');
        return outputs.map(({ data, dims }, i) =>
          tf.tensor(data, model.outputs[i].shape.length === 2 ? [1, data.length] : [...dims]),
        );
      },
      [Symbol.dispose]: () => void session.release(),
    };
  };
}
