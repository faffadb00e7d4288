// A batch through the engine: its pace, its memory, and how soon the API answers meanwhile (docs/performance.md).
// Usage: node test/bench/batch.ts [PHOTOS]. Linux only.
import { max, quantile, range, sum } from 'd3-array';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { childrenOf, redfreeJson } from '../support/cli.ts';
import { servedEngine } from '../support/engine.ts';
import { DATA, scratch } from '../support/files.ts';
import { EVERY_VISIT } from '../support/lists.ts';
import { largeBatch } from './largePhotos.ts';
import { SAMPLE_PHOTO } from '../../electron/engine/locations.ts';

const count = Number(process.argv[2] ?? 1000);

/** Resident megabytes, in which the libraries that the processes share count once for each. */
function memoryOf(pid: number) {
  try {
    return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1000;
  } catch {
    return 0;
  }
}

/** Asks what a grader's page asks, in turn, for as long as there are jobs. */
async function watch({ api, jobs, pid }: Awaited<ReturnType<typeof servedEngine>>, name: string) {
  const calls = [
    () => api.screening.visits.query({ ...EVERY_VISIT, limit: 500 }),
    () => api.screening.visit.query(1),
    () => api.project.entries.query(range(1, 30)),
    () => api.project.grade.mutate({ photoId: 1, verdict: 2, modelVisible: true }),
  ];
  const times: number[] = [];
  const memory: number[] = [];
  const started = Date.now();
  for (let n = 0; n % 4 > 0 || (await jobs()).length > 0; n++) {
    const asked = performance.now();
    await calls[n % 4]();
    times.push(performance.now() - asked);
    memory.push(sum([pid, ...childrenOf(pid)], memoryOf));
    await setTimeout(250);
  }
  const fifths = range(5).map((i) =>
    max(memory.slice((i * memory.length) / 5, ((i + 1) * memory.length) / 5))?.toFixed(),
  );
  const answers = [0.5, 0.95, 1].map((share) => quantile(times, share)?.toFixed());
  console.log(`${name}: ${(Date.now() - started) / 1000} s. Peak MB in each fifth: ${fifths.join(', ')}.`);
  console.log(`  ${times.length} answers; median, 95th percentile and slowest: ${answers.join(', ')} ms.`);
}

using folder = scratch();
if (count > 0) {
  await redfreeJson('import', folder.path('p'), SAMPLE_PHOTO);
  const batch = largeBatch(folder, count);
  await using engine = await servedEngine(folder.path('home'), folder.path('p'), '--allow', batch);
  await engine.api.setGrader.mutate('A');
  await engine.api.project.import.mutate([batch]);
  await watch(engine, `Importing and analysing ${count} photos`);
  console.log((await engine.api.project.worklist.query(EVERY_VISIT)).counts);
}
await redfreeJson('import', folder.path('t'), join(DATA, 'idrid', 'A. Segmentation'));
await using engine = await servedEngine(folder.path('home'), folder.path('t'));
await engine.api.setGrader.mutate('A');
await engine.api.models.train.mutate({ target: 'lesions', depth: 'thorough', minutes: 1 });
await watch(engine, 'Training the lesion network for a minute, and comparing it');
