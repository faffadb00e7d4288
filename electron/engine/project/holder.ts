// Who has a project open. On one machine, or a share that locks, SQLite's own lock keeps a second engine out, and the
// system frees it after a crash. A synced drive carries files but no locks, so there this file does that work.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { Problem } from '../problem.ts';

const FILE = 'holder.json';
export const RENEW_MS = 60_000;
const LAPSES_AFTER_MINUTES = 15;

const schema = z.object({ machine: z.string(), process: z.number(), renewedAt: z.number() });
type Holder = z.infer<typeof schema>;

function holderOf(folder: string): Holder | null {
  try {
    return schema.parse(JSON.parse(readFileSync(join(folder, FILE), 'utf8')));
  } catch {
    return null;
  }
}

export function describeHolder(folder: string): string {
  const holder = holderOf(folder);
  return holder ? `Redfree (process ${holder.process} on ${holder.machine})` : 'another program';
}

export function heldElsewhere(folder: string): boolean {
  const holder = holderOf(folder);
  return (
    holder !== null &&
    holder.machine !== hostname() &&
    Date.now() - holder.renewedAt < LAPSES_AFTER_MINUTES * 60_000
  );
}

export function refuseIfHeldElsewhere(folder: string): void {
  if (heldElsewhere(folder))
    throw new Problem(
      `The project is open in ${describeHolder(folder)}. Close it there first. If that machine has crashed, ` +
        `the project comes free within ${LAPSES_AFTER_MINUTES} minutes.`,
    );
}

export function hold(folder: string): void {
  const holder: Holder = { machine: hostname(), process: process.pid, renewedAt: Date.now() };
  try {
    writeFileSync(join(folder, FILE), JSON.stringify(holder));
  } catch {
    // A full disk must not keep people from reading their work, or from backing it up.
  }
}

export function release(folder: string): void {
  if (!heldElsewhere(folder)) rmSync(join(folder, FILE), { force: true });
}
