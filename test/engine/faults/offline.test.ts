import { existsSync, readFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { available } from '../../../scripts/tools.ts';
import { REDFREE } from '../../support/cli.ts';
import { scratch, type Scratch } from '../../support/files.ts';
import { sample } from '../../support/pictures.ts';

/** In a network of its own, which leads nowhere, with every attempt to reach an address written down. */
const traced = (log: string) => [
  '-rn',
  'strace',
  '-f',
  '--seccomp-bpf',
  '-e',
  'connect,sendto,sendmsg,sendmmsg',
  '-o',
  log,
];
const mayTrace = available(
  spawnSync('unshare', [...traced('/dev/null'), 'true']).status === 0,
  'strace, in a network of its own',
  'They need Linux, with unprivileged user namespaces. On Debian: apt-get install strace',
);

function addressesTried(folder: Scratch, command: string[], env: NodeJS.ProcessEnv = {}) {
  const log = folder.path('trace');
  const { status } = spawnSync('unshare', [...traced(log), ...command], { env: { ...process.env, ...env } });
  expect(status).toBe(0);
  return readFileSync(log, 'utf8').match(/\{sa_family=AF_INET[^}]*/g) ?? [];
}

test.runIf(mayTrace)('neither the engine nor any back end tries to reach an address', async () => {
  using folder = scratch({ 'in/eye.jpg': await sample().jpeg().toBuffer() });
  // The trace must see what a child process tries.
  const knock = `require('net').connect(9, '127.0.0.1').on('error', () => {})`;
  const child = `require('child_process').spawnSync(process.execPath, ['-e', ${JSON.stringify(knock)}])`;
  expect(addressesTried(folder, [process.execPath, '-e', child])).toHaveLength(1);

  // A new cache, so that every back end has its trial. Not even the user's own setting turns telemetry on.
  const env = {
    REDFREE_CACHE: folder.path('cache'),
    ORT_DISABLE_TELEMETRY: '0',
    XDG_CACHE_HOME: folder.path('caches'),
  };
  const redfree = (args: string[], more = {}) =>
    addressesTried(folder, [...REDFREE, ...args], { ...env, ...more });
  expect([
    ...redfree(['import', folder.path('p'), folder.path('in')]),
    ...redfree(['run', folder.path('p')]),
    ...redfree(['analyze', folder.path('in'), '--out', folder.path('out')], { REDFREE_BACKEND: 'onnx' }),
  ]).toEqual([]);
  // Telemetry waits some seconds before it calls, but stores its queue here at once.
  expect(existsSync(folder.path('caches/Microsoft'))).toBe(false);
});
