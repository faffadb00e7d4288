// A clinic's network on one machine: a host, and desks that can reach only the host, each by a cable of its own.
import { chromium } from '@playwright/test';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { findChromium } from '../../scripts/tools.ts';
import type { Scratch } from '../support/files.ts';

const ip = (command: string) => execFileSync('ip', command.split(' '));
const named = (machine: string) => `redfree-${process.pid}-${machine}`;

export function mayMakeNamespaces() {
  const trial = named('trial');
  return ['add', 'delete'].every((verb) => spawnSync('ip', ['netns', verb, trial]).status === 0);
}

export function clinicNetwork(folder: Scratch) {
  const host = named('host');
  const made = [host];
  ip(`netns add ${host}`);
  ip(`-n ${host} link set lo up`);
  return {
    onHost: ['ip', 'netns', 'exec', host],
    async desk() {
      const n = made.length;
      const desk = named(`desk${n}`);
      ip(`netns add ${desk}`);
      made.push(desk);
      ip(`-n ${host} link add to${n} type veth peer name cable netns ${desk}`);
      for (const [machine, link, last] of [
        [host, `to${n}`, 1],
        [desk, 'cable', 2],
      ] as const) {
        ip(`-n ${machine} address add 10.77.${n}.${last}/24 dev ${link}`);
        ip(`-n ${machine} link set ${link} up`);
      }
      const executablePath = folder.write(
        `desk${n}.sh`,
        `#!/bin/sh\nexec ip netns exec ${desk} '${findChromium() ?? ''}' "$@"\n`,
      );
      chmodSync(executablePath, 0o755);
      const browser = await chromium.launch({ executablePath });
      const page = await browser.newPage({ ignoreHTTPSErrors: true });
      return { page, hostAddress: `10.77.${n}.1`, [Symbol.asyncDispose]: () => browser.close() };
    },
    [Symbol.dispose]: () => made.forEach((name) => ip(`netns delete ${name}`)),
  };
}
