import { detectBackend } from '../jobs/detectBackend.ts';
import type { Backend } from '../networks/backend.ts';
import { Problem } from '../problem.ts';
import { TENSORFLOW_SOURCES } from '../setup/tensorflow.ts';
import { report, type Flags } from './output.ts';

const ADVICE: Record<Backend['backend'], string> = {
  cuda: 'This is the fastest back end.',
  native:
    'For a faster one: on Linux or Windows with an NVIDIA card, install CUDA 11.2 and cuDNN 8, then run ' +
    "`redfree setup --force` where TensorFlow's own download can be reached.",
  wasm:
    "For one several times faster, run `redfree setup`. It needs to reach TensorFlow's own download, " +
    'or else conda-forge, with micromamba, mamba or conda and a C++ compiler installed.',
};

function describe(flags: Flags, { backend, reason }: Backend): void {
  const advice = ADVICE[backend];
  report(flags, { backend, reason, advice }, `Back end: ${backend}. ${reason}\n${advice}`);
}

export async function doctor(flags: Flags): Promise<void> {
  describe(flags, await detectBackend());
}

/** Never fails for want of TensorFlow, since the WASM back end gives the same results. */
export async function setup(flags: Flags & { force?: boolean }): Promise<void> {
  let found = await detectBackend();
  const sources = found.backend === 'wasm' || flags.force ? TENSORFLOW_SOURCES : [];
  for (const { name, install } of sources) {
    console.error(`Getting native TensorFlow from ${name}…`);
    try {
      install();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      console.error(`Not available: ${error.message}.`);
    }
    found = await detectBackend();
    if (found.backend !== 'wasm') break;
  }
  describe(flags, found);
}
