// WebGPU through Dawn, which drives any vendor's card by Direct3D, Metal or Vulkan.
import * as tf from '@tensorflow/tfjs';
import { createRequire } from 'node:module';
import { Problem } from '../problem.ts';

// Their own types bring a browser's with them, so only what is used is described.
interface Dawn {
  globals: object;
  create: (flags: string[]) => { requestAdapter: (options: object) => Promise<{ info: AdapterInfo } | null> };
}
type AdapterInfo = Record<'vendor' | 'device' | 'description', string>;
interface Device {
  pushErrorScope: (filter: string) => void;
  popErrorScope: () => Promise<{ message: string } | null>;
}

const FAULTS = ['validation', 'out-of-memory', 'internal'];
const require = createRequire(import.meta.url);

/** Returns the name of the card and its driver. */
export async function startWebGpu(): Promise<string> {
  const { create, globals } = require('webgpu') as Dawn;
  const gpu = create([]);
  // tfjs looks for these as it loads.
  Object.assign(globalThis, globals);
  Object.assign(navigator, { gpu });
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Problem('no graphics card was found');
  require('@tensorflow/tfjs-backend-webgpu');
  if (!(await tf.setBackend('webgpu'))) throw new Problem('the graphics card lacks what tfjs needs');
  const { vendor, device, description } = adapter.info;
  return [vendor, device, description].filter(Boolean).join(', ');
}

/** WebGPU throws nothing when a card fails: it gives zeros, which would read as an answer. */
export async function unlessCardFails<T>(compute: () => Promise<T>): Promise<T> {
  if (tf.getBackend() !== 'webgpu') return compute();
  const { device } = tf.backend() as unknown as { device: Device };
  for (const fault of FAULTS) device.pushErrorScope(fault);
  const result = await compute();
  const error = (await Promise.all(FAULTS.map(() => device.popErrorScope()))).find(Boolean);
  if (error) throw new Error(`The graphics card failed: ${error.message}`);
  return result;
}
