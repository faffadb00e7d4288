import { parse } from 'csv-parse/sync';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { ROOT } from '../../scripts/tools.ts';

export const REDFREE = [process.execPath, join(ROOT, 'bin', 'redfree.js')];

/** `through` is a command that runs the rest of its line. */
function launch(args: string[], env: NodeJS.ProcessEnv, through: string[] = []) {
  const [command, ...rest] = [...through, ...REDFREE, ...args];
  return spawn(command, rest, { env: { ...process.env, ...env } });
}

export async function redfree(
  args: string[],
  env: NodeJS.ProcessEnv = {},
  through: string[] = [],
  input = '',
) {
  const child = launch(args, env, through);
  child.stdin.end(input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status: child.exitCode, stdout, stderr };
}

/** On Linux. */
export function childrenOf(pid: number) {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
}

/** Runs a command that must succeed, and gives what it printed under --json. */
export async function redfreeJson(...args: string[]): Promise<unknown> {
  const { status, stdout, stderr } = await redfree([...args, '--json']);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const serve = (home: string, ...args: string[]) => serveThrough([], home, ...args);

export async function serveThrough(through: string[], home: string, ...args: string[]) {
  const child = launch(['serve', ...args], { REDFREE_HOME: home }, through);
  const closed = once(child, 'close');
  const log = text(child.stderr);
  const failed = log.then((message) => [`The engine did not start: ${message}`]);
  const [url] = (await Promise.race([once(createInterface(child.stdout), 'line'), failed])) as string[];
  if (!url.startsWith('http')) throw new Error(url);
  const kill = async () => {
    child.kill('SIGKILL');
    await closed;
  };
  return { url, pid: child.pid ?? 0, log, kill, [Symbol.asyncDispose]: kill };
}

export const readCsv = (path: string) => parse<Record<string, string>>(readFileSync(path), { columns: true });
