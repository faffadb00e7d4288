import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../../electron/engine/project/project.ts';
import { erase } from '../../../electron/engine/screening/erase.ts';
import { available, onPath } from '../../../scripts/tools.ts';
import { scratch, type Scratch } from '../../support/files.ts';

const MODULE = new URL('../../../electron/engine/formats/atomicFiles.ts', import.meta.url).href;
const hasTools = available(
  onPath('strace') && onPath('prlimit'),
  'strace and prlimit',
  'On Debian: apt-get install strace',
);

function writeThrough(command: string[], folder: Scratch, write: string) {
  const script = `await (await import('${MODULE}')).${write}(process.argv[1], 'new'.repeat(1000))`;
  const node = [process.execPath, '--input-type=module', '-e', script, folder.path('file')];
  const { status } = spawnSync(command[0], [...command.slice(1), ...node]);
  return [status, readdirSync(folder.path()), readFileSync(folder.path('file'), 'utf8').length];
}

test.runIf(hasTools).each(['writeWhole', 'writeWholeSync'])(
  '%s waits for a file that is held, and never leaves part of one',
  (write) => {
    using folder = scratch({ file: 'old' });
    // The system takes the first 1,000 bytes and reports no error, as it does when a disk fills up.
    expect(writeThrough(['prlimit', '--fsize=1000'], folder, write)).toEqual([1, ['file'], 3]);
    const held = ['strace', '-f', '-o', '/dev/null', '-e', 'inject=/^rename:error=EPERM:when=1..2'];
    expect(writeThrough(held, folder, write)).toEqual([0, ['file'], 3000]);
  },
);

test.runIf(hasTools)('a photo that a crash left half stored goes when a patient is erased', () => {
  using folder = scratch();
  using project = openProject(folder.path('p'), { create: true });
  const photo = folder.write(`p/photos/aa/${'a'.repeat(64)}.jpg`, '');
  const script = `await (await import('${MODULE}')).writeWhole(process.argv[1], 'pixels')`;
  const crashing = ['-f', '-o', '/dev/null', '-e', 'inject=/^rename:error=EIO:signal=KILL'];
  spawnSync('strace', [...crashing, process.execPath, '--input-type=module', '-e', script, photo]);
  expect(readdirSync(dirname(photo))).toHaveLength(2);
  erase(project, { patientId: null, visitId: null }, 'A');
  expect(readdirSync(dirname(photo))).toEqual([]);
});
