// Which back ends passed their trial on this machine. It is kept, since a trial takes seconds.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, release } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { writeWholeSync } from '../formats/atomicFiles.ts';
import { APP_FOLDER, cacheFolder } from '../locations.ts';
import { BACKEND_NAMES } from './backends.ts';

/** A graphics card that has been added is found within this time. */
const KEPT_MS = 7 * 24 * 3600_000;

const backend = z.enum(BACKEND_NAMES);
const schema = z.object({
  /** Best first. */
  passed: z.array(z.object({ backend, milliseconds: z.number() })).min(1),
  failed: z.array(z.object({ backend, cause: z.string() })),
  madeAt: z.number(),
});

export type Verdict = z.infer<typeof schema>;

function path(): string {
  const machine = [
    APP_FOLDER,
    manifest.version,
    BACKEND_NAMES,
    release(),
    cpus().at(0)?.model,
    availableParallelism(),
  ];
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

/** Null deletes the stored verdict. */
export function keepVerdict(verdict: Verdict | null): void {
  try {
    mkdirSync(dirname(path()), { recursive: true });
    if (verdict) writeWholeSync(path(), JSON.stringify(verdict));
    else rmSync(path(), { force: true });
  } catch {
    // If the verdict cannot be stored, each start repeats the trial.
  }
}
