import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { available, findData } from '../../scripts/tools.ts';

export const DATA = findData() ?? '';

export function hasData() {
  return available(
    DATA,
    'the public data sets',
    'Set REDFREE_DATA to their folder (models/recipe/README.md).',
  );
}

/** A temporary folder that holds the given files, and goes at the end of its `using` block. */
export function scratch(files: Record<string, Uint8Array | string> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'redfree-')));
  const path = (...names: string[]) => join(root, ...names);
  const write = (name: string, content: Uint8Array | string) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    return path(name);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    path,
    write,
    [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

export type Scratch = ReturnType<typeof scratch>;
