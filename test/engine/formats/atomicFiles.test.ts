import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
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
