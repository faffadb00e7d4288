import fc from 'fast-check';
import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeOwnFiles } from '../../../electron/engine/formats/ownFiles.ts';
import { scratch } from '../../support/files.ts';

test("nothing is written if one file is someone else's, and that file is named", async () => {
  using folder = scratch({ 'b.csv': 'theirs' });
  await expect(writeOwnFiles(folder.path(), { 'a.csv': '1', 'b.csv': '2' })).rejects.toThrow(
    folder.path('b.csv'),
  );
  expect(readdirSync(folder.path())).toEqual(['b.csv']);
});

test('the proof moves with its folder, and holds for neither another name nor a link', async () => {
  using folder = scratch();
  await writeOwnFiles(folder.path('old'), { a: '1' });
  renameSync(folder.path('old'), folder.path('new'));
  await writeOwnFiles(folder.path('new'), { a: '2' });
  folder.write('new/copy', '2');
  symlinkSync(folder.path('gone'), folder.path('new/link'));
  for (const name of ['copy', 'link'])
    await expect(writeOwnFiles(folder.path('new'), { [name]: '3' })).rejects.toThrow(/will not replace/);
  expect(existsSync(folder.path('gone'))).toBe(false);
});

test('in any order of writing, Redfree replaces its own content and never a person’s', async () => {
  const step = fc.record({ byPerson: fc.boolean(), name: fc.constantFrom('a', 'b') });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 6 }), async (steps) => {
      using folder = scratch();
      const theirs = new Map<string, string>();
      for (const [i, { byPerson, name }] of steps.entries()) {
        if (byPerson) theirs.set(name, readFileSync(folder.write(name, String(i)), 'utf8'));
        else await writeOwnFiles(folder.path(), { [name]: String(i) }).catch(() => undefined);
        expect(readFileSync(folder.path(name), 'utf8')).toBe(theirs.get(name) ?? String(i));
      }
    }),
    { numRuns: 20 },
  );
});
