// Seconds a photo for `redfree analyze`, on Linux's back ends and with Windows's binaries under Wine (docs/performance.md).
// Usage: node test/bench/windows.ts LINUX WINDOWS, with REDFREE_WINDOWS_NODE set. Each is a folder in which the tarball
// has been installed with --ignore-scripts, the second with --os=win32 --cpu=x64.
import { median, range } from 'd3-array';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { REDFREE } from '../support/cli.ts';
import { scratch } from '../support/files.ts';
import { inWine, windowsNode } from '../support/wine.ts';
import { largePhotos } from './largePhotos.ts';

const FEW = 4;
const MANY = 24;
const [linux, windows] = process.argv
  .slice(2)
  .map((each) => resolve(each, 'node_modules/redfree/bin/redfree.js'));
const WAYS = [
  { name: 'This checkout', backend: 'native', command: REDFREE, pathOf: String },
  { name: 'The tarball', backend: 'onnx', command: [process.execPath, linux], pathOf: String },
  { name: 'Under Wine', backend: 'onnx', command: windowsNode(inWine(windows)), pathOf: inWine },
];
using folder = scratch();

function seconds({ backend, command: [program, ...start], pathOf }: (typeof WAYS)[number], count: number) {
  const photos = largePhotos().slice(0, count).map(pathOf);
  const args = [...start, 'analyze', ...photos, '--out', pathOf(folder.path(randomUUID()))];
  const began = performance.now();
  execFileSync(program, args, { env: { ...process.env, REDFREE_BACKEND: backend }, stdio: 'ignore' });
  return (performance.now() - began) / 1000;
}

// The difference between two batches leaves out the time to start.
const rounds = range(3).map(() => WAYS.map((way) => [seconds(way, FEW), seconds(way, MANY)]));
for (const [i, { name, backend }] of WAYS.entries()) {
  const [few, many] = [0, 1].map((n) => median(rounds, (round) => round[i][n]) ?? 0);
  console.log(
    `${name}, ${backend}: ${((many - few) / (MANY - FEW)).toFixed(2)} s a photo; ${MANY} in ${many.toFixed(1)} s`,
  );
}
