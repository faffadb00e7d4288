// CPU time a photo on each back end: of the networks, and of everything else (docs/performance.md).
// Usage: node test/bench/networks.ts [BACKEND…]. Each has a process of its own, set up as a worker on one thread is.
import { median, sum } from 'd3-array';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { workerEnvironment } from '../../electron/engine/jobs/workerEnvironment.ts';
import { backendNamed } from '../../electron/engine/networks/backends.ts';
import { largePhotos } from './largePhotos.ts';

async function cpuMs(work: () => Promise<unknown>) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function measure() {
  const { contentHash } = await import('../../electron/engine/formats/photo.ts');
  const { tasks } = await import('../../electron/engine/jobs/tasks.ts');
  const { packAnalysis } = await import('../../electron/engine/project/observations.ts');
  const { bundled } = await import('../support/unseenCamera.ts');
  (await import('sharp')).default.cache(false);
  const started = await (await import('../../electron/engine/networks/backend.ts')).startBackend();

  // The networks' share is timed within each analysis, so that the rest is no difference between two runs.
  const { runtime } = started;
  let runs: number[] = [];
  started.runtime = async (...args) => {
    const compiled = await runtime(...args);
    return {
      ...compiled,
      async run(input) {
        let outputs: (typeof input)[] = [];
        runs.push(await cpuMs(async () => (outputs = await compiled.run(input))));
        return outputs;
      },
    };
  };
  const times: Record<'networks' | 'rest' | 'whole', number>[] = [];
  for (const path of largePhotos().slice(0, 16)) {
    runs = [];
    const hash = contentHash(readFileSync(path));
    const whole = await cpuMs(async () => packAnalysis(await tasks.analyseFile(path, hash, bundled)));
    times.push({ networks: sum(runs), rest: whole - sum(runs), whole });
  }
  const [networks, rest, whole] = (['networks', 'rest', 'whole'] as const).map((key) =>
    median(times.map((each) => each[key]))?.toFixed(),
  );
  const memory = (process.resourceUsage().maxRSS / 1000).toFixed();
  console.log(
    `${started.backend}: networks ${networks} ms, the rest ${rest} ms, in all ${whole} ms; ${memory} MB`,
  );
}

if (process.env.REDFREE_WORKER_BACKENDS) await measure();
else
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['native', 'onnx'])
    spawnSync(process.execPath, ['--max-semi-space-size=4', '--expose-gc', import.meta.filename], {
      env: workerEnvironment({ backend: backendNamed(name), threads: 1 }),
      stdio: ['ignore', 'inherit', 'ignore'],
    });
