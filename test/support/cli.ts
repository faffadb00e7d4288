import { parse } from 'csv-parse/sync';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { ROOT } from '../../scripts/tools.ts';

const launch = (args: string[], env: NodeJS.ProcessEnv) =>
  spawn(process.execPath, [join(ROOT, 'bin', 'redfree.js'), ...args], { env: { ...process.env, ...env } });

export async function redfree(args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = launch(args, env);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status: child.exitCode, stdout, stderr };
}

/** Runs a command that must succeed, and gives what it printed under --json. */
export async function redfreeJson(...args: string[]): Promise<unknown> {
  const { status, stdout, stderr } = await redfree([...args, '--json']);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

export async function serve(home: string, ...args: string[]) {
  const child = launch(['serve', ...args], { REDFREE_HOME: home });
  const closed = once(child, 'close');
  const failed = text(child.stderr).then((message) => [`The engine did not start: ${message}`]);
  const [url] = (await Promise.race([once(createInterface(child.stdout), 'line'), failed])) as string[];
  if (!url.startsWith('http')) throw new Error(url);
  const kill = async () => {
    child.kill('SIGKILL');
    await closed;
  };
  return { url, kill, [Symbol.asyncDispose]: kill };
}

export const readCsv = (path: string) => parse<Record<string, string>>(readFileSync(path), { columns: true });
