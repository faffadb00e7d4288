// Which back ends passed their trial on this machine. It is kept, since a trial takes seconds.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, release } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { APP_FOLDER, cacheFolder } from '../locations.ts';

export const BACKENDS = ['cuda', 'native', 'webgpu', 'wasm'] as const;
export type BackendName = (typeof BACKENDS)[number];
export const onGpu = (backend: BackendName): boolean => backend === 'cuda' || backend === 'webgpu';

/** A graphics card that has been added is found within this time. */
const KEPT_MS = 7 * 24 * 3600_000;

const backend = z.enum(BACKENDS);
const schema = z.object({
  /** Fastest first. `device` names the card and its driver, where the back end tells. */
  passed: z.array(z.object({ backend, device: z.string(), milliseconds: z.number() })).min(1),
  failed: z.array(z.object({ backend, cause: z.string() })),
  madeAt: z.number(),
});

export type Verdict = z.infer<typeof schema>;

function path(): string {
  const machine = [APP_FOLDER, manifest.version, release(), cpus().at(0)?.model, availableParallelism()];
  return join(cacheFolder(), `backends-${hash('sha256', JSON.stringify(machine)).slice(0, 12)}.json`);
}

export function readVerdict(): Verdict | null {
  try {
    const verdict = schema.parse(JSON.parse(readFileSync(path(), 'utf8')));
    return Math.abs(Date.now() - verdict.madeAt) < KEPT_MS ? verdict : null;
  } catch {
    return null;
  }
}

/** Null forgets it. */
export function keepVerdict(verdict: Verdict | null): void {
  try {
    mkdirSync(dirname(path()), { recursive: true });
    if (verdict) writeFileAtomic.sync(path(), JSON.stringify(verdict));
    else rmSync(path(), { force: true });
  } catch {
    // With nowhere to keep it, each start has its own trial.
  }
}
